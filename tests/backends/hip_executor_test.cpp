// The HIP executor and survey, against fake runtimes.
#include <cstdlib>

#include "src/backends/hip/survey.hpp"
#include "tests/backends/fake_amd_runtimes.hpp"
#include "tests/support/testing.hpp"

namespace {

using namespace spanwise::detail;
using fake::gpus;

/// Device 0 has no image, so OpenMP numbers the other two 0 and 1.
void install_three_gpus() {
  const std::string all = SPANWISE_ARCH, built = all.substr(0, all.find(' '));
  gpus = {.architectures = {"gfx000", built + ":sramecc+:xnack-", built},
          .openmp_devices = 2,
          .region = {}};
  for (const char* variable : {"HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"})
    unsetenv(variable);
}

/// Has an executor for device 2, and an int on it.
struct on_last_gpu {
  on_last_gpu() {
    install_three_gpus();
    device = open_accelerator(2, std::nullopt);
    const entered_device entered(*device);
    value = static_cast<int*>(device->allocate(sizeof(int)));
  }
  ~on_last_gpu() {
    device->wait();
    device->release(value);
    device.reset();
    CHECK(gpus.live_objects == 0);
    CHECK(gpus.last_error == 0);
    CHECK(gpus.current_device == 0);
  }

  std::unique_ptr<executor> device;
  int* value;
};

/// What a region on `where` sees.
int read_in_region(executor& where, const int* value) {
  int seen = 0;
  gpus.region = [&](int) { seen = *value; };
  where.launch({}, 0);
  return seen;
}

std::string why_unusable(int number) {
  return survey_hip_devices().devices.at(number).unusable_because;
}

}  // namespace

TEST_CASE("the survey names what stands in the way of a GPU") {
  install_three_gpus();
  CHECK(why_unusable(0).starts_with("no image for this architecture: Fake GPU is gfx000"));
  CHECK(why_unusable(1) == "");
  CHECK(survey_hip_devices().devices[1].max_scratch_bytes == 63 * 1024);
  gpus.openmp_devices = 0;
  CHECK(why_unusable(1).starts_with("libomptarget offers 0 devices"));
  gpus.architectures.clear();
  CHECK(survey_hip_devices().none_because.starts_with("no "));
}

TEST_CASE("a variable that renumbers GPUs for HIP alone is refused") {
  for (const std::string variable :
       {"HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"}) {
    install_three_gpus();
    for (const char* list : {"2,1,0", "1", "0,2", "0,10"}) {
      setenv(variable.c_str(), list, 1);
      CHECK(why_unusable(1).starts_with(variable + "=" + list + " renumbers"));
    }
    setenv(variable.c_str(), "0,1,2", 1);
    gpus.openmp_devices = 7;
    gpus.has_images = false;
    CHECK(why_unusable(1) == "");
    gpus.openmp_devices = 1;
    CHECK(why_unusable(1).starts_with("libomptarget offers 1 devices"));
  }
}

TEST_CASE_FIXTURE(on_last_gpu, "regions and the stream's work happen in order") {
  const int sent = 7;
  int before = 0;
  device->upload(value, &sent, sizeof sent);
  device->download(&before, value, sizeof before);
  gpus.region = [&](int) { *value += 1; };
  device->launch({}, 0);
  CHECK(before == 7);
  CHECK(read_in_region(*device, value) == 8);
  device->fill_zero(value, sizeof(int));
  CHECK(read_in_region(*device, value) == 0);
  CHECK(device->openmp_device() == 1);
}

TEST_CASE_FIXTURE(on_last_gpu, "another queue can wait for this one, or for its event") {
  const std::unique_ptr<executor> other = open_accelerator(2, std::nullopt);
  const int first = 1, second = 2;
  device->upload(value, &first, sizeof first);
  other->wait_for(*device);
  CHECK(read_in_region(*other, value) == first);

  const std::unique_ptr<marker> start = device->mark();
  device->upload(value, &second, sizeof second);
  const std::unique_ptr<marker> end = device->mark();
  CHECK_FALSE(end->is_reached());
  other->wait_for(*end);
  CHECK(end->is_reached());
  CHECK(read_in_region(*other, value) == second);
  CHECK(end->seconds_since(*start) == 1e-3);
}

TEST_CASE_FIXTURE(on_last_gpu, "entering a device nests, and its memory is no other's") {
  const std::unique_ptr<executor> other = open_accelerator(1, std::nullopt);
  const entered_device outer(*device);
  {
    const entered_device inner(*other);
    CHECK(gpus.current_device == 1);
    CHECK(other->objection_to(value) != nullptr);
  }
  CHECK(gpus.current_device == 2);
  CHECK(device->objection_to(value) == nullptr);
  CHECK(device->allocate(std::size_t{1} << 40) == nullptr);
}

TEST_CASE_FIXTURE(on_last_gpu,
                  "memory that HIP does not know is copied by libomptarget, in order") {
  int foreign = 5, seen = 0;
  CHECK(device->objection_to(&foreign) == nullptr);
  device->fill_zero(&foreign, sizeof foreign);
  const int sent = 9;
  device->upload(&foreign, &sent, sizeof sent);
  CHECK(read_in_region(*device, &foreign) == 9);
  device->fill_zero(&foreign, sizeof foreign);
  seen = -1;
  device->download(&seen, &foreign, sizeof seen);
  CHECK(seen == 0);
}

TEST_CASE("a release that fails is thrown at the next wait, once") {
  const on_last_gpu gpu;
  int foreign = 0;
  gpu.device->release(&foreign);
  check_error(sw::errc::device_failure, "an earlier hipFree", [&] { gpu.device->wait(); });
}
