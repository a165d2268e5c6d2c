# The same sources through pkg-config. The program is linked by g++, whatever compiled the kernels.
kernel_compiler := $(shell pkg-config --variable=cxx spanwise)

archives: archives.o libkernels.a
	g++ $^ $(shell pkg-config --libs spanwise) -o $@

libkernels.a: scan.o callee.o own_regions.o
	$(AR) rc $@ $^

own_regions.o: own_regions.cpp
	$(kernel_compiler) -O1 $(shell pkg-config --cflags spanwise-offload) -c $<

%.o: %.cpp
	$(kernel_compiler) -O1 $(shell pkg-config --cflags spanwise) -c $<
