/* Each of these runs on the accelerator if `on_device`, and otherwise on the CPU. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

/* Each returns how many of its results are wrong. */
int scan_errors(int on_device);
int own_region_errors(int on_device);
int product_errors(int on_device);

#ifdef __cplusplus
}
#endif
