double second(void);
double fourth(void);

int main(void) { return second() != 2 || fourth() != 4; }
