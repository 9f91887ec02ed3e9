#include "cuda/host_runtime.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "cuda/host_block.h"

namespace tenon::test {

struct HostGraph {
  HostGraph() = default;
  HostGraph(const HostGraph&) = delete;
  ~HostGraph();

  static inline std::atomic<uint64_t> count = 0;

  uint64_t id = count++;
  bool ruined = false;
  int unfreed_allocations = 0;
  int runs = 0;
  std::vector<std::function<Status()>> nodes;
  std::vector<std::pair<void (*)(void*), void*>> callbacks;
};

namespace {

using detail::cuda::CaptureMode;

struct ThreadState {
  int device() const { return pushed_devices.empty() ? 0 : pushed_devices.back(); }

  std::vector<int> pushed_devices;
  CaptureMode mode = CaptureMode::kGlobal;
  HostGraph* capture = nullptr;
  bool in_callback = false;
};

thread_local ThreadState this_thread;

template <class... Kernel>
constexpr auto host_kernels(detail::cuda::KernelList<Kernel...> /*list*/) {
  return std::array{HostKernel::of<Kernel>()...};
}

constexpr auto kKernels = host_kernels(detail::cuda::AllKernels());

HostStream& state_of(void* stream) { return *static_cast<HostStream*>(stream); }

Status fault(const char* message) {
  return detail::failure(Code::kDeviceError, "host launcher: ", message);
}

Status ruin(HostGraph& graph, const char* message) {
  graph.ruined = true;
  return fault(message);
}

/// For the calls that a capture would not record.
Status check_thread_is_free() {
  if (this_thread.capture == nullptr || this_thread.mode == CaptureMode::kRelaxed) return {};
  return ruin(*this_thread.capture, "not permitted while this thread captures");
}

bool is_blocked(const HostStream& stream) {
  return stream.is_legacy && this_thread.capture != nullptr;
}

/// For the calls that put work on a stream.
Status check_is_usable(const HostStream& stream) {
  if (!is_blocked(stream)) return {};
  return ruin(*this_thread.capture, "the legacy stream was used during a capture");
}

Status planted_failure(void* stream) {
  std::atomic<int>& calls = state_of(stream).calls_until_failure;
  return calls >= 0 && calls-- == 0 ? fault("planted failure") : Status();
}

}  // namespace

HostGraph::~HostGraph() {
  this_thread.in_callback = true;
  for (const auto& [callback, argument] : callbacks) callback(argument);
  this_thread.in_callback = false;
}

void* allocate_aligned(size_t bytes) {
  // The sanitizers abort on a request much larger than this, rather than return null.
  constexpr size_t kCapacity = size_t{1} << 36;
  void* memory = nullptr;
  return bytes <= kCapacity && posix_memalign(&memory, 256, bytes) == 0 ? memory : nullptr;
}

Result<Replay> HostRuntime::capture(HostStream& stream, const std::function<void()>& work) {
  const auto graph = std::make_shared<HostGraph>();
  this_thread.capture = stream.graph = graph.get();
  // A test that fails by throwing must not leave the next one in its capture.
  const auto end = [](HostStream* captured) { this_thread.capture = captured->graph = nullptr; };
  const std::unique_ptr<HostStream, decltype(end)> capturing(&stream, end);
  work();
  if (graph->ruined) return fault("the capture was ruined");
  return Replay([graph] {
    if (graph->runs++ > 0 && graph->unfreed_allocations > 0) {
      return fault("the graph's last launch left memory allocated");
    }
    for (const auto& node : graph->nodes) TENON_TRY(node());
    return Status();
  });
}

// ---- Devices and captures ----

Status HostRuntime::enter() {
  if (this_thread.in_callback) return fault("a graph's callback called CUDA");
  started_devices |= 1U << this_thread.device();
  return {};
}

Status HostRuntime::enter(void* stream) {
  TENON_TRY(enter());
  if (state_of(stream).device == this_thread.device()) return {};
  return fault("the stream's device is not current");
}

Result<int> HostRuntime::current_device() { return this_thread.device(); }

Status HostRuntime::push_device(int device) {
  this_thread.pushed_devices.push_back(device);
  return enter();
}

void HostRuntime::pop_device() { this_thread.pushed_devices.pop_back(); }

Result<int> HostRuntime::device_of(void* stream) { return state_of(stream).device; }

Result<int> HostRuntime::attribute(Attribute attribute, int /*device*/) {
  // Few, so that small inputs already make the looping kernels go round several times.
  if (attribute == Attribute::kMultiprocessors) return 3;
  return attribute == Attribute::kMajorVersion ? major_version : static_cast<int>(has_pools);
}

Result<CaptureMode> HostRuntime::exchange_capture_mode(CaptureMode mode) {
  TENON_TRY(enter());
  return std::exchange(this_thread.mode, mode);
}

Result<detail::cuda::Capture> HostRuntime::capture_of(void* stream) {
  TENON_TRY(enter(stream));
  if (is_blocked(state_of(stream))) return fault("the legacy stream would join a capture");
  HostGraph* const graph = state_of(stream).graph;
  return detail::cuda::Capture{graph, graph != nullptr ? graph->id : 0};
}

Status HostRuntime::when_graph_ends(void* graph, void (*callback)(void*), void* argument) {
  static_cast<HostGraph*>(graph)->callbacks.emplace_back(callback, argument);
  return enter();
}

// ---- Work on a stream ----

Status HostRuntime::copy_async(void* to, const void* from, size_t bytes, detail::Transfer direction,
                               void* stream) {
  TENON_TRY(enter(stream));
  TENON_TRY(planted_failure(stream));
  const auto move_bytes = [=] {
    memcpy(to, from, bytes);
    return Status();
  };
  HostGraph* const graph = state_of(stream).graph;
  if (graph == nullptr) return move_bytes();
  const void* const host = direction == detail::Transfer::kUpload ? from : to;
  if (*mapped_address(static_cast<const std::byte*>(host)) == nullptr) {
    return ruin(*graph, "a copy of pageable memory was captured");
  }
  graph->nodes.emplace_back(move_bytes);
  return {};
}

Status HostRuntime::launch(const detail::cuda::Launch& launch, void* stream) {
  HostStream& state = state_of(stream);
  TENON_TRY(enter(stream));
  TENON_TRY(check_is_usable(state));
  TENON_TRY(planted_failure(stream));
  ++state.launches;
  ++state.launches_by_kernel.at(launch.kernel);
  const HostKernel& kernel = kKernels.at(launch.kernel);
  if (state.graph == nullptr)
    return kernel.run(launch.parameters, launch.blocks, state.most_blocks);

  const auto* const first = static_cast<const std::byte*>(launch.parameters);
  state.graph->nodes.emplace_back([&kernel, blocks = launch.blocks,
                                   copied = std::vector(first, first + kernel.parameter_bytes)] {
    return kernel.run(copied.data(), blocks);
  });
  return {};
}

Status HostRuntime::synchronize(void* stream) {
  HostStream& state = state_of(stream);
  TENON_TRY(enter(stream));
  TENON_TRY(planted_failure(stream));
  if (state.graph != nullptr) return ruin(*state.graph, "waited for a stream in a capture");
  TENON_TRY(check_thread_is_free());
  ++state.waits;
  const std::lock_guard lock(mutex_);
  for (Pool& pool : pools_) pool.kept = std::min(pool.kept, pool.limit);
  return {};
}

Status HostRuntime::synchronize_device() {
  if (this_thread.capture == nullptr) return enter();
  return ruin(*this_thread.capture, "waited for a device in a capture");
}

// ---- Memory ----

Result<void*> HostRuntime::create_pool(int /*device*/) {
  TENON_TRY(check_thread_is_free());
  if (!has_pools) return fault("operation not supported");
  const std::lock_guard lock(mutex_);
  return &pools_.emplace_back();
}

Status HostRuntime::set_pool_limit(void* pool, uint64_t bytes) {
  const std::lock_guard lock(mutex_);
  static_cast<Pool*>(pool)->limit = bytes;
  return check_thread_is_free();
}

Status HostRuntime::empty_pool(void* pool) {
  const std::lock_guard lock(mutex_);
  static_cast<Pool*>(pool)->kept = 0;
  return check_thread_is_free();
}

Result<void*> HostRuntime::allocate_plain(size_t bytes) {
  TENON_TRY(enter());
  TENON_TRY(check_thread_is_free());
  return allocate(bytes, nullptr);
}

Status HostRuntime::free_plain(void* memory) {
  TENON_TRY(enter());
  TENON_TRY(check_thread_is_free());
  return free(memory, false);
}

Result<void*> HostRuntime::allocate_async(size_t bytes, void* pool, void* stream) {
  TENON_TRY(enter(stream));
  TENON_TRY(planted_failure(stream));
  if (!has_pools) return fault("operation not supported");
  if (HostGraph* const graph = state_of(stream).graph) {
    ++graph->unfreed_allocations;
  } else {
    TENON_TRY(check_thread_is_free());
  }
  return allocate(bytes, static_cast<Pool*>(pool));
}

Status HostRuntime::free_async(void* memory, void* stream) {
  TENON_TRY(enter(stream));
  TENON_TRY(check_is_usable(state_of(stream)));
  if (state_of(stream).graph != nullptr) return fault("a graph cannot free older memory");
  TENON_TRY(check_thread_is_free());
  return free(memory, true);
}

Result<std::byte*> HostRuntime::mapped_address(const std::byte* host) {
  const bool is_pinned = host >= pinned.data() && host < pinned.data() + pinned.size();
  return is_pinned ? const_cast<std::byte*>(host) : nullptr;
}

int HostRuntime::live_allocations() const {
  const std::lock_guard lock(mutex_);
  return static_cast<int>(blocks_.size());
}

uint64_t HostRuntime::bytes_kept_in_pools() const {
  const std::lock_guard lock(mutex_);
  uint64_t sum = 0;
  for (const Pool& pool : pools_) sum += pool.kept;
  return sum;
}

Result<void*> HostRuntime::allocate(size_t bytes, Pool* pool) {
  void* const memory = allocate_aligned(bytes);
  if (memory == nullptr) return fault("out of memory");
  const std::lock_guard lock(mutex_);
  if (pool != nullptr && pool->kept >= bytes) {
    pool->kept -= bytes;
  } else {
    ++driver_allocations;
  }
  blocks_[memory] = {bytes, pool};
  return memory;
}

Status HostRuntime::free(void* memory, bool to_pool) {
  const std::lock_guard lock(mutex_);
  const auto [bytes, pool] = blocks_.at(memory);
  if (to_pool != (pool != nullptr)) return fault("memory was freed by the wrong function");
  if (to_pool) pool->kept += bytes;
  blocks_.erase(memory);
  std::free(memory);
  return {};
}

}  // namespace tenon::test
