#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "experiments/base/limits.h"

namespace mtbo {

using Path = std::filesystem::path;

/// Throws InputError if the file cannot be read or is larger than the limit.
std::string read_file(const Path& path, std::size_t most_bytes = limits::kStoredBytes);

/// Maps a file into memory, so that its bytes are read only on demand. Renaming another file over it does not
/// change them.
class MappedFile {
 public:
  /// Throws InputError if the file cannot be read.
  explicit MappedFile(const Path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  [[nodiscard]] std::string_view text() const { return text_; }

 private:
  std::string_view text_;
};

/// Writes a file that appears whole, on commit(), or not at all. Failures throw std::system_error.
class AtomicFile {
 public:
  /// Returns whether the path names an uncommitted file, such as a killed process leaves behind.
  static bool is_unfinished(const Path& path) { return path.extension() == kPartExtension; }

  explicit AtomicFile(Path path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view text);
  /// Ends the writing, and returns the temporary path at which the text can be read until commit().
  const Path& finish();
  void commit();

 private:
  static constexpr std::string_view kPartExtension = ".mtbo-part";

  void check() const;

  Path path_;
  Path part_;
  std::ofstream stream_;
};

void write_file(const Path& path, std::string_view text);

/// Copies a file to PATH.SUFFIX, or to a numbered name if that holds something else.
Path keep_copy(const Path& path, const std::string& suffix);

/// Returns an absolute path as it is reached from the current folder, so that a report which is passed on
/// does not show where it was made.
std::string shown_path(const Path& path);

/// Creates a folder and its parents; throws InputError if it cannot be written.
void make_folder(const Path& path);
/// Throws InputError unless make_folder would succeed, and leaves no new folder behind.
void require_writable(const Path& folder);

/// Returns whether a folder is absent, or holds nothing but a lock and unfinished files.
bool is_unused(const Path& folder);

/// Locks a folder's shared files. Other processes that ask for the lock wait until it is released.
class FolderLock {
 public:
  explicit FolderLock(const Path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  int descriptor_;
};

/// Returns a hash of 16 hexadecimal digits. It detects change and damage, but not forgery.
std::string digest_of(std::string_view bytes);
/// Returns a hash that ignores the style of line breaks, which git may change.
std::string digest_of_lines(std::string_view text);

}  // namespace mtbo
