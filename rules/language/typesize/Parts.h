// The parts of cuda-type-size-mismatch.
#pragma once

#include "language/support/DeviceCode.h"
#include "language/typesize/SharedData.h"

namespace cudatidy {

class HostRun;
struct ForeignCall;

void checkLongDouble(const View &V, const DeviceCode &Code,
                     llvm::ArrayRef<SharedData> Data, Reporter &Report);

/// Compares the classes among \p Data, of \p Device, with those of \p Host.
void checkLayouts(const View &Host, const View &Device,
                  llvm::ArrayRef<SharedData> Data, Reporter &Report);

void checkMsvcLayouts(const View &V, const DeviceCode &Code,
                      llvm::ArrayRef<SharedData> Data, Reporter &Report);

/// Reports launches whose arguments or buffers have elements of another width
/// than the kernel takes.
void checkLaunchData(const HostRun &Run, Reporter &Report);

/// Reports how \p Definition differs from what another unit calls.
void checkCaller(const ForeignCall &Foreign,
                 const clang::FunctionDecl &Definition, Reporter &Report);

/// Reports where \p V takes `long` to have 64 bits.
void checkPlainLong(const View &V,
                    llvm::ArrayRef<const clang::FunctionDecl *> OnDevice,
                    Reporter &Report);

/// Reports launches that pass a buffer of 64-bit integers as one of `long`.
void checkLongBuffers(const HostRun &Run, Reporter &Report);

/// Its two halves: pointers and templates, then shifts and constants.
void checkLongPointers(const View &V, Reporter &Report);
void checkLongValues(const View &V,
                     llvm::ArrayRef<const clang::FunctionDecl *> OnDevice,
                     Reporter &Report);

/// Reports \p Problem as one of a 32-bit `long`, unless Windows never sees it.
void reportPlainLong(const Place &At, const llvm::Twine &Problem,
                     const clang::NamedDecl *Declared, Reporter &Report);

} // namespace cudatidy
