#include <algorithm>
#include <cstdio>
#include <cstring>

#include "runtime.h"
#include "memory/transfer.h"

namespace coclpy {
namespace {

struct ReportHeader {
  uint32_t claimed, capacity, error, spare;
};

struct RecordHeader {
  uint32_t size, stream;
};

void print_records(std::string_view records, std::optional<Transcript>& kept) {
  RecordHeader header;
  while (records.size() >= sizeof header) {
    memcpy(&header, records.data(), sizeof header);
    if (header.size < sizeof header || header.size > records.size()) break;
    const std::string text = format_record(records.substr(0, header.size).substr(sizeof header));
    if (kept)
      kept->texts[header.stream == 2] += text;
    else
      fwrite(text.data(), 1, text.size(), header.stream == 2 ? stderr : stdout);
    records.remove_prefix(header.size);
  }
  fflush(stdout);
}

}  // namespace

Address Reports::prepare(Stream& stream) {
  if (!buffer_) {
    capacity_ = round_up(std::min(device_.limits[cudaLimitPrintfFifoSize], 1024 * kMiB), 8);
    const size_t size = sizeof(ReportHeader) + capacity_;
    if (device_.api.CreateBufferNV && !device_.adoption)
      mailbox_ = Slab::create(device_, Space::Pinned, size, true);
    if (mailbox_ && mailbox_->backing != Backing::ZeroCopy) mailbox_.reset();
    buffer_ = mailbox_ ? mailbox_->base : allocate(device_, MemoryKind::Internal, size).address;
    clear(capacity_);
  }
  if (writer_.get() != &stream) stream.wait_on_device(writer_end());
  return buffer_;
}

void Reports::note_writer(Stream& stream) {
  writer_ = stream.shared_from_this();
  writer_end_ = {};
  stream.has_reports = true;
}

void Reports::note_marker(const Stream& stream, const Marker& marker) {
  if (writer_.get() == &stream && !writer_end_) writer_end_ = marker;
}

void Reports::forget_writer() {
  writer_.reset();
  writer_end_ = {};
}

Marker Reports::writer_end() { return writer_ && !writer_end_ ? writer_->mark() : writer_end_; }

void Reports::clear(size_t record_bytes) {
  const ReportHeader empty = {0, capacity_, 0, 0};
  if (!is_in_host_memory())
    return initialise_memory(device_, buffer_, sizeof empty + record_bytes,
                             {reinterpret_cast<const char*>(&empty), sizeof empty});
  memcpy(pointer_to(buffer_), &empty, sizeof empty);
  memset(pointer_to(buffer_ + sizeof empty), 0, record_bytes);
}

bool Reports::is_in_host_memory() const { return mailbox_ || device_.reaches_host_memory; }

void Reports::read(void* to, size_t offset, size_t size) {
  if (is_in_host_memory())
    memcpy(to, pointer_to(buffer_ + offset), size);
  else
    read_memory(device_, to, buffer_ + offset, size);
}

void Reports::close() {
  forget_writer();
  mailbox_.reset();
}

void Reports::drain() {
  if (writer_ && device_.has_ended(writer_end())) {
    forget_writer();
    for (const auto& stream : device_.streams) stream->has_reports = false;
    ReportHeader header;
    read(&header, 0, sizeof header);
    std::string records(std::min(header.claimed, capacity_), '\0');
    read(records.data(), sizeof header, records.size());
    print_records(records, kept);
    if (header.claimed > capacity_)
      notice(
          "some device printf output was lost; synchronise more often, or raise "
          "cudaLimitPrintfFifoSize from %u bytes",
          capacity_);
    if (header.claimed || header.error) clear(records.size());
    cudaError_t& error = kept ? kept->error : device_.sticky_error;
    if (error == cudaSuccess) error = cudaError_t(header.error);
  }
  device_.check_healthy();
}

void Reports::wait_and_drain() {
  device_.wait(writer_end());
  // Another thread may have launched meanwhile. Holding the lock keeps it from doing so again.
  device_.check_execution(writer_end().wait());
  drain();
}

}  // namespace coclpy
