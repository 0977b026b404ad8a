// Finds Python environments, without running Python.
#pragma once

#include <string>
#include <vector>

namespace cudatidy {

/// The prefixes of the environments that \p Project may use, the likeliest
/// first. Some may not exist.
std::vector<std::string> pythonPrefixes(const std::string &Project);

/// The folders of \p Folder whose names start with "python3", the last first.
std::vector<std::string> pythonsIn(const std::string &Folder);

/// Where pip may have installed packages under \p Prefix.
std::vector<std::string> sitePackages(const std::string &Prefix);

} // namespace cudatidy
