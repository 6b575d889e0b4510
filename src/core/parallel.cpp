#include "parallel.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <thread>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace prepline {
namespace {

using Clock = std::chrono::steady_clock;
constexpr double kFewestThreadedCells = 1e5;
constexpr std::chrono::milliseconds kPollInterval{50};

class Job {
 public:
  Job(const Runtime& runtime, std::size_t n_tasks)
      : interrupted_(runtime.interrupted), n_tasks_(n_tasks) {}

  // Only the calling thread may poll.
  void poll() {
    if (interrupted_ == nullptr || stopped() || Clock::now() - last_poll_ < kPollInterval) return;
    last_poll_ = Clock::now();
    report(static_cast<double>(done_) / static_cast<double>(n_tasks_));
  }
  void count_task() { ++done_; }
  bool is_running() const { return done_ < n_tasks_ && !stopped(); }
  void stop(const std::exception_ptr& reason) {
    if (!stopped_.exchange(true)) reason_ = reason;
  }
  bool stopped() const { return stopped_.load(std::memory_order_relaxed); }
  void finish() {
    if (last_poll_ != start_) report(1);
    if (reason_) std::rethrow_exception(reason_);
  }

 private:
  void report(double share) {
    const std::chrono::duration<double> age = last_poll_ - start_;
    if (interrupted_(age.count(), share)) stop(std::make_exception_ptr(Interrupted()));
  }

  bool (*interrupted_)(double, double);
  std::size_t n_tasks_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_poll_ = start_;
  std::atomic<std::size_t> done_{0};
  std::atomic<bool> stopped_{false};
  std::exception_ptr reason_;
};

thread_local Job* current_job = nullptr;

bool on_calling_thread() {
#ifdef _OPENMP
  return omp_get_thread_num() == 0;
#else
  return true;
#endif
}

// The caller alone can see an interrupt, so it keeps watch while the others finish.
void keep_watch(Job& job) {
  const Clock::time_point start = Clock::now();
  while (job.is_running()) {
    job.poll();
    if (Clock::now() - start < kPollInterval) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }
}

}  // namespace

void parallel_for(const Runtime& runtime, std::size_t n_tasks, double cells,
                  const std::function<void(std::size_t)>& task) {
  Job job(runtime, n_tasks);
  std::atomic<std::size_t> next{0};
  const auto work = [&] {
    current_job = &job;
    try {
      for (std::size_t i = next++; i < n_tasks; i = next++) {
        checkpoint();
        task(i);
        job.count_task();
      }
    } catch (...) {
      job.stop(std::current_exception());
    }
    current_job = nullptr;
    if (on_calling_thread()) keep_watch(job);
  };
  const int threads = static_cast<int>(std::min<std::size_t>(runtime.threads, n_tasks));
  if (threads > 1 && cells >= kFewestThreadedCells) {
#ifdef _OPENMP
#pragma omp parallel num_threads(threads)
#endif
    work();
  } else {
    work();
  }
  job.finish();
}

void checkpoint() {
  if (current_job == nullptr) return;
  if (on_calling_thread()) current_job->poll();
  if (current_job->stopped()) throw Interrupted();
}

}  // namespace prepline
