#include "experiments/base/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <boost/filesystem/operations.hpp>

#include "mtbo/errors.h"

namespace mtbo {
namespace {

constexpr std::string_view kLockName = ".lock";

std::string last_error() { return std::generic_category().message(errno); }

}  // namespace

std::string read_file(const Path& path, std::size_t most_bytes) {
  std::ifstream stream(path, std::ios::binary);
  if (!stream) throw InputError(fmt::format("{}: cannot be read: {}", path.string(), last_error()));
  std::string text;
  // In blocks, since a pipe or a device has no size to check.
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

AtomicFile::AtomicFile(Path path)
    : path_(std::move(path)),
      part_(
          fmt::format("{}.{}{}", path_.string(), boost::filesystem::unique_path().string(), kPartExtension)),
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

void AtomicFile::commit() {
  stream_.close();
  check();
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

void make_folder(const Path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error || access(path.c_str(), W_OK) != 0) {
    throw InputError(fmt::format("{}: cannot write to this folder: {}", path.string(),
                                 error ? error.message() : last_error()));
  }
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

}  // namespace mtbo
