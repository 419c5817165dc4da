#pragma once

#include "experiments/base/files.h"
#include "experiments/store/manifest.h"
#include "mtbo/errors.h"

namespace mtbo {

inline constexpr const char* kManifestFile = "manifest.json";

/// This error means that the manifest cannot be read, though the runs beside it may be whole.
class DamagedManifest : public InputError {
 public:
  using InputError::InputError;
};

bool has_manifest(const Path& folder);
/// Reads any format version up to this one. Throws InputError if the folder has none or a newer one, and
/// DamagedManifest.
Manifest read_manifest(const Path& folder);
void write_manifest(const Path& folder, const Manifest& manifest);

/// Parses the text of a manifest, and throws as `read_manifest` does. `path` names the text in messages.
Manifest parse_manifest(const std::string& text, const Path& path);
std::string manifest_as_text(const Manifest& manifest);
/// Writes each scenario's problem into problems/, in the form that `fit` reads.
void write_problems(const Path& folder, const Manifest& manifest);

/// Returns the keys of the study, with `scenario` and `budget`, as a config spells them.
Json conditions_as_json(const Conditions& conditions);

}  // namespace mtbo
