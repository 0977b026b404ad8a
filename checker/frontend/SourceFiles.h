// The files as the user sees them: the disk, under an editor's unsaved text.
#pragma once

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace cudatidy {

/// For the rest of this process, \p Path and every link to it hold \p Text.
void setUnsavedText(llvm::StringRef Path, std::string Text);

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> sourceFileSystem();

/// Refuses pipes, devices and UTF-16.
llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>
readSource(const llvm::Twine &Path);

/// Whether \p Path is a regular file on the disk.
bool isSourceFile(llvm::StringRef Path);

/// Calls \p Watcher, unless it is null, before each later use of the two above.
void watchSources(std::function<void(llvm::StringRef Path)> Watcher);

/// The content of \p Path; empty if it cannot be read.
std::string sourceText(const llvm::Twine &Path);

} // namespace cudatidy
