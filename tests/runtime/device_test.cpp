#include <algorithm>
#include <bit>

#include "src/backends/cuda/cubin.hpp"
#include "tests/support/testing.hpp"

TEST_CASE("the query lists the CPU first, and the queue's own device") {
  const std::vector<sw::backend> kinds = sw::compiled_backends();
  CHECK(kinds.front() == sw::backend::cpu);
  CHECK(kinds.size() == (SPANWISE_TARGET_CPU ? 1 : 2));

  const std::vector<sw::device_info> visible = sw::devices();
  CHECK(visible.front().kind == sw::backend::cpu);
  const sw::device_info& own = test_queue().device();
  CHECK(std::ranges::count_if(visible, [&](const sw::device_info& device) {
          return device.kind == own.kind && device.number == own.number && device.name == own.name;
        }) == 1);
  CHECK(!own.name.empty());
  CHECK(!own.architecture.empty());
  CHECK(own.memory_bytes > 0);
  CHECK((test_queue().native_stream() != nullptr) ==
        (own.kind == sw::backend::cuda || own.kind == sw::backend::hip));
}

TEST_CASE("a device that cannot be had is an error, and only automatic settles for the CPU") {
  const sw::backend absent = SPANWISE_TARGET_NVIDIA ? sw::backend::hip : sw::backend::cuda;
  check_error(sw::errc::no_device, "this build", [&] { sw::queue{absent}; });
  check_error(sw::errc::no_device, "device 99", [] { sw::queue(sw::backend::gpu, 99); });
  check_error(sw::errc::no_device, "device -1", [] { sw::queue(sw::backend::automatic, -1); });

  const sw::queue fallen_back(sw::backend::automatic, 99);
  CHECK(fallen_back.device().kind == sw::backend::cpu);
  CHECK(fallen_back.fallback_reason().find("device 99") != std::string::npos);
  CHECK(test_queue().fallback_reason().empty());
}

TEST_CASE("a cubin's header tells its architecture and whether CUDA 13 made it") {
  const auto read = [](unsigned char abi_version, unsigned flags) {
    Elf64_Ehdr header{};
    std::memcpy(header.e_ident, ELFMAG, SELFMAG);
    header.e_machine = EM_CUDA;
    header.e_ident[EI_ABIVERSION] = abi_version;
    header.e_flags = flags;
    const auto bytes = std::bit_cast<std::array<unsigned char, sizeof header>>(header);
    return sw::detail::cuda::read_cubin_header(bytes).value_or(sw::detail::cuda::cubin_header{});
  };
  // The flags are those of ptxas 12.4 for sm_80 and ptxas 13.0 for sm_90.
  const auto old_form = read(7, 0x500550), new_form = read(8, 0x6005a04);
  CHECK(!old_form.is_from_cuda_13);
  CHECK(old_form.runs_on(86));
  CHECK(!old_form.runs_on(90));
  CHECK(new_form.is_from_cuda_13);
  CHECK(new_form.compute_capability == 90);
  CHECK(!sw::detail::cuda::read_cubin_header(std::array<unsigned char, 64>{}));
}
