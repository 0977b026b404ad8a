// One reading of the project's code: a whole file, or the top of it that is to
// be precompiled.
#pragma once

#include "frontend/dialect/Repairs.h"
#include "frontend/preamble/Visibility.h"

namespace cudatidy {

struct OwnHeaders;

/// What to read, and what to start from.
struct ReadingPlan {
  const CommandLine &Line;
  const PassSetup &Setup;
  const Repairs &Known;
  /// Instances of function templates to make.
  llvm::ArrayRef<std::string> Instances;
  /// The file's content. Needed only with `Own` or `Writes`.
  llvm::StringRef Text;
  std::shared_ptr<const SystemLayer> System;
  std::shared_ptr<const OwnHeaders> Own; ///< On top of `System`.
  /// If set, `Text` is precompiled as this layer.
  const Preamble *Writes = nullptr;
  bool RecordsReads = false;
};

struct Reading {
  /// Fails only if Clang could not start.
  static llvm::Expected<Reading> of(const ReadingPlan &Plan);

  std::shared_ptr<Session> S;
  /// Of the system layer, if it holds more than the base.
  Visibility::Verdict Layer = Visibility::Verdict::Harmless;
  std::string FileStates; ///< See `Visibility::saved`.
  /// What its errors call for.
  Repairs Wanted;
  PreambleWriter *Writer = nullptr; ///< The session owns it.
};

/// Whether code that the host compiles depends on the architecture, given the
/// bodies that only the device does.
bool hostDiffers(const ArchUses &Uses,
                 llvm::ArrayRef<clang::SourceRange> DeviceBodies);

} // namespace cudatidy
