#include "experiments/base/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <random>

#include "mtbo/errors.h"

namespace mtbo {
namespace {

constexpr std::string_view kLockName = ".lock";

std::string last_error() { return std::generic_category().message(errno); }

// Returns a tag that keeps apart the temporary files of threads, and of machines that share a folder.
std::uint64_t next_tag() {
  static std::atomic<std::uint64_t> tag = std::uint64_t{std::random_device()()} << 16;
  return tag++;
}

}  // namespace

std::string read_file(const Path& path, std::size_t most_bytes) {
  std::ifstream stream(path, std::ios::binary);
  if (!stream) throw InputError(fmt::format("{}: cannot be read: {}", path.string(), last_error()));
  std::string text;
  // The file is read in blocks, since a pipe or a device has no size to check in advance.
  std::array<char, 1 << 16> block;
  do {
    stream.read(block.data(), block.size());
    text.append(block.data(), stream.gcount());
    if (text.size() > most_bytes) {
      throw InputError(
          fmt::format("{}: larger than the limit of {} MiB", path.string(), most_bytes / limits::kMebibyte));
    }
  } while (stream);
  if (stream.bad()) throw InputError(fmt::format("{}: cannot be read: {}", path.string(), last_error()));
  return text;
}

MappedFile::MappedFile(const Path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat status{};
  const bool opened = descriptor >= 0 && fstat(descriptor, &status) == 0;
  const auto size = static_cast<std::size_t>(status.st_size);
  void* start = opened && size > 0 ? mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0) : nullptr;
  const std::string cause = last_error();
  if (descriptor >= 0) close(descriptor);
  if (!opened || start == MAP_FAILED)
    throw InputError(fmt::format("{}: cannot be read: {}", path.string(), cause));
  text_ = {static_cast<const char*>(start), size};
}

MappedFile::~MappedFile() {
  if (!text_.empty()) munmap(const_cast<char*>(text_.data()), text_.size());
}

AtomicFile::AtomicFile(Path path)
    : path_(std::move(path)),
      part_(fmt::format("{}.{:x}-{:x}{}", path_.string(), getpid(), next_tag(), kPartExtension)),
      stream_(part_, std::ios::binary) {
  check();
}

AtomicFile::~AtomicFile() {
  std::error_code ignored;
  std::filesystem::remove(part_, ignored);
}

void AtomicFile::write(std::string_view text) {
  stream_ << text;
  check();
}

const Path& AtomicFile::finish() {
  if (stream_.is_open()) stream_.close();
  check();
  return part_;
}

void AtomicFile::commit() {
  finish();
  std::filesystem::rename(part_, path_);
}

void AtomicFile::check() const {
  if (!stream_) throw std::system_error(errno, std::generic_category(), "cannot write " + path_.string());
}

void write_file(const Path& path, std::string_view text) {
  AtomicFile file(path);
  file.write(text);
  file.commit();
}

Path keep_copy(const Path& path, const std::string& suffix) {
  Path copy = fmt::format("{}.{}", path.string(), suffix);
  for (int number = 2; std::filesystem::exists(copy); ++number) {
    if (MappedFile(copy).text() == MappedFile(path).text()) return copy;
    copy = fmt::format("{}.{}-{}", path.string(), suffix, number);
  }
  std::filesystem::copy_file(path, copy);
  return copy;
}

std::string shown_path(const Path& path) {
  return path.is_absolute() ? path.lexically_proximate(std::filesystem::current_path()) : path;
}

void make_folder(const Path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error || access(path.c_str(), W_OK) != 0) {
    throw InputError(fmt::format("{}: cannot write to this folder: {}", path.string(),
                                 error ? error.message() : last_error()));
  }
}

void require_writable(const Path& folder) {
  std::error_code ignored;
  const bool existed = std::filesystem::exists(folder, ignored);
  make_folder(folder);
  if (!existed) std::filesystem::remove(folder, ignored);
}

bool is_unused(const Path& folder) {
  if (!std::filesystem::exists(folder)) return true;
  return std::filesystem::is_directory(folder) &&
         std::all_of(std::filesystem::directory_iterator(folder), {}, [](const auto& entry) {
           return entry.path().filename() == kLockName || AtomicFile::is_unfinished(entry.path());
         });
}

FolderLock::FolderLock(const Path& folder)
    : descriptor_(open((folder / kLockName).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) {
    throw InputError(fmt::format("{}: cannot write to this folder: {}", folder.string(), last_error()));
  }
  // Some cluster file systems have no locks. Every write is atomic even so.
  flock(descriptor_, LOCK_EX);
}

FolderLock::~FolderLock() { close(descriptor_); }

std::string digest_of(std::string_view bytes) {
  return fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size()));
}

std::string digest_of_lines(std::string_view text) {
  XXH64_hash_t digest = 0;
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    if (line.ends_with('\r')) line.remove_suffix(1);
    digest = XXH3_64bits_withSeed(line.data(), line.size(), digest);
  }
  return fmt::format("{:016x}", digest);
}

}  // namespace mtbo
