// Sums and scans within runs, and scans of whole arrays, beside CUB's.
#include "bench/kernels/everyday/data.hpp"

#if BENCH_CUDA
#include <cub/device/device_segmented_reduce.cuh>
#endif

namespace bench::everyday_runs {

constexpr char sums[] = "Everyday_SEGMENT_SUMS", scans[] = "Everyday_SEGMENT_SCANS",
               by_key[] = "Everyday_SUMS_BY_KEY", wide_scan[] = "Everyday_SCAN_F64",
               narrow_scan[] = "Everyday_SCAN_I32";

#if BENCH_PROBLEM

template <bool Scans>
std::vector<problem> problems(const sizing& asked) {
  std::vector<problem> all;
  for (const char* label : {"20", "1500", "skewed"}) {
    const auto offsets = std::make_shared<const std::vector<int>>(run_offsets(label, asked.size));
    const index runs = std::ssize(*offsets) - 1, size = offsets->back();
    const filler<int> keys = [=](std::span<int> each) {
      for (int run = 0; run < runs; ++run)
        std::fill(each.begin() + (*offsets)[run], each.begin() + (*offsets)[run + 1], run);
    };
    all.push_back(
        {.size = size,
         .extent = runs,
         .label = label,
         .buffers = {input("offsets", runs + 1, tabulate([=](index i) { return (*offsets)[i]; })),
                     input("keys", size, keys), input("x", size, small_numbers(1)),
                     output("y", Scans ? size : runs, constant(0.0)),
                     output("distinct", runs,
                            tabulate([](index i) { return static_cast<int>(i); }))},
         .bytes_read = 8 * real(size),
         .tolerance = 0});
  }
  return all;
}

template <class T>
problem define_scan(index n) {
  return {.size = n,
          .buffers = {input("x", n, tabulate([](index i) {
                              return static_cast<T>(random_bits(1, i) % 4);
                            })),
                      output("y", n, constant(T{}))},
          .tolerance = 0};
}

const registration added[] = {
    add_kernel(sums, problems<false>, {.reps = 2, .size = 30'000'000}),
    add_kernel(scans, problems<true>, {.reps = 2, .size = 30'000'000}),
    add_kernel(by_key, problems<false>, {.reps = 2, .size = 30'000'000}),
    add_kernel(wide_scan, define_scan<double>, {.reps = 2, .size = 1 << 25}),
    add_kernel(narrow_scan, define_scan<int>, {.reps = 2, .size = 1 << 26})};

#elif BENCH_HOST

template <bool Scans>
static rep baseline(pointer_workspace& data) {
  return [runs = data.extent(), offsets = data.pointer<int>("offsets"), x = data.pointer("x"),
          y = data.pointer("y")] {
    for (index run = 0; run < runs; ++run) {
      if (Scans) std::inclusive_scan(x + offsets[run], x + offsets[run + 1], y + offsets[run]);
      if (!Scans) y[run] = std::accumulate(x + offsets[run], x + offsets[run + 1], 0.0);
    }
  };
}

template <class T>
static rep scan_all(pointer_workspace& data) {
  return [n = data.extent(), x = data.pointer<T>("x"), y = data.pointer<T>("y")] {
    std::inclusive_scan(x, x + n, y);
  };
}

const registration added[] = {add_baseline(sums, host::base_seq, baseline<false>),
                              add_baseline(scans, host::base_seq, baseline<true>),
                              add_baseline(by_key, host::base_seq, baseline<false>),
                              add_baseline(wide_scan, host::base_seq, scan_all<double>),
                              add_baseline(narrow_scan, host::base_seq, scan_all<int>)};

#elif BENCH_CUDA

/// Sizes a call's temporary storage once.
template <class Call>
rep with_storage(Call call) {
  std::size_t needed = 0;
  gpu::check(call(nullptr, needed), "size a primitive's scratch");
  return [=] {
    std::size_t bytes = needed;
    gpu::check(call(gpu::scratch(bytes + 1), bytes), "launch a primitive");
  };
}

rep sum_segments(pointer_workspace& data) {
  return with_storage([runs = static_cast<int>(data.extent()),
                       offsets = data.pointer<int>("offsets"), x = data.pointer("x"),
                       y = data.pointer("y")](void* memory, std::size_t& bytes) {
    return cub::DeviceSegmentedReduce::Sum(memory, bytes, x, y, runs, offsets, offsets + 1,
                                           gpu::stream());
  });
}

rep scan_segments(pointer_workspace& data) {
  return with_storage([n = static_cast<int>(data.definition().size),
                       keys = data.pointer<int>("keys"), x = data.pointer("x"),
                       y = data.pointer("y")](void* memory, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSumByKey(memory, bytes, keys, x, y, n, cuda::std::equal_to<>{},
                                              gpu::stream());
  });
}

/// Like spanwise, it brings the count to the host.
rep sum_by_key(pointer_workspace& data) {
  const rep start =
      with_storage([n = static_cast<int>(data.definition().size), keys = data.pointer<int>("keys"),
                    x = data.pointer("x"), y = data.pointer("y"),
                    distinct = data.pointer<int>("distinct")](void* memory, std::size_t& bytes) {
        return cub::DeviceReduce::ReduceByKey(memory, bytes, keys, distinct, x, y,
                                              gpu::pinned_result<int>(), cuda::std::plus<>{}, n,
                                              gpu::stream());
      });
  return [start] {
    start();
    gpu::wait();
  };
}

template <class T>
static rep scan_all(pointer_workspace& data) {
  return with_storage([n = data.extent(), x = data.pointer<T>("x"), y = data.pointer<T>("y")](
                          void* memory, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(memory, bytes, x, y, n, gpu::stream());
  });
}

const registration added[] = {add_baseline(sums, gpu::variant, sum_segments),
                              add_baseline(scans, gpu::variant, scan_segments),
                              add_baseline(by_key, gpu::variant, sum_by_key),
                              add_baseline(wide_scan, gpu::variant, scan_all<double>),
                              add_baseline(narrow_scan, gpu::variant, scan_all<int>)};

#elif BENCH_SPANWISE

template <bool Scans>
rep prepare(array_workspace& data) {
  data.part<int>("distinct");
  return [q = data.queue(), runs = sw::offset_list(data.queue(), data.part<int>("offsets")),
          x = data.part("x"), y = data.part("y")] {
    const auto add = [](index, double value, auto sum) { sum += value; };
    if constexpr (Scans) {
      sw::launch(
          q,
          sw::args(sw::read(sw::elements(x)), sw::inclusive_scan(sw::sum, sw::segments(y, runs))),
          add);
    } else {
      sw::launch(q,
                 sw::args(sw::read(sw::elements(x)), sw::reduce(sw::sum, y, sw::segments(x, runs))),
                 add);
    }
  };
}

rep prepare_by_key(array_workspace& data) {
  return [q = data.queue(), keys = data.part<int>("keys"), x = data.part("x"), y = data.part("y"),
          distinct = data.part<int>("distinct")] { sw::reduce_by_key(q, keys, x, distinct, y); };
}

template <class T>
rep prepare_scan(array_workspace& data) {
  return [q = data.queue(), x = data.part<T>("x"), y = data.part<T>("y")] {
    sw::inclusive_scan(q, x, y);
  };
}

const registration added[] = {
    add_spanwise(sums, "reduce segments", {{"default", prepare<false>}}),
    add_spanwise(scans, "scan segments", {{"default", prepare<true>}}),
    add_spanwise(by_key, "reduce segments", {{"default", prepare_by_key}}),
    add_spanwise(wide_scan, "scan", {{"default", prepare_scan<double>}}),
    add_spanwise(narrow_scan, "scan", {{"default", prepare_scan<int>}})};

#endif

}  // namespace bench::everyday_runs
