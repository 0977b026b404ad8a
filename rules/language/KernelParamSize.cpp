#include "Registry.h"
#include "findings/Reporter.h"
#include "language/support/DeviceCode.h"
#include "language/support/Launches.h"
#include "syntax/Syntax.h"

#include "clang/AST/ASTContext.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

A kernel whose parameters, with the padding between them, take more bytes than
a launch can pass: 32,764 from CUDA 12.1 on sm_70 and later, otherwise 4,096.
The limit is that of the lowest target. Every instance of a template is checked,
with its parameter packs and the captures of a lambda that it is given.

## Example

```cuda
struct Table { float value[10000]; };
__global__ void lookUp(Table table, float *out);  // 40,008 bytes
```

## The way out

Copy the large argument to device or `__constant__` memory and pass a pointer.
If padding is what passes the limit, order the parameters by falling alignment.

## What it leaves alone

- An array parameter, which is a pointer.
- Parameters that take exactly the limit.
)";

struct ParameterBlock {
  int64_t Bytes = 0;
  int64_t Padding = 0;
  const ParmVarDecl *Largest = nullptr;
  int64_t LargestBytes = 0;
};

/// A parameter whose size is unknown counts as nothing.
ParameterBlock layOut(const FunctionDecl &Kernel) {
  const ASTContext &Context = Kernel.getASTContext();
  ParameterBlock Block;
  for (const ParmVarDecl *Parameter : Kernel.parameters()) {
    const std::optional<int64_t> Bytes = bytesOf(Parameter->getType(), Context);
    if (!Bytes)
      continue;
    const int64_t Offset =
        CharUnits::fromQuantity(Block.Bytes)
            .alignTo(Context.getTypeAlignInChars(Parameter->getType()))
            .getQuantity();
    Block.Padding += Offset - Block.Bytes;
    Block.Bytes = Offset + *Bytes;
    if (*Bytes > Block.LargestBytes) {
      Block.Largest = Parameter;
      Block.LargestBytes = *Bytes;
    }
  }
  return Block;
}

/// Points at the member or capture that makes up most of \p Parameter.
void noteLargestMember(FindingBuilder &Finding, const ParmVarDecl &Parameter,
                       int64_t Bytes) {
  const CXXRecordDecl *Record = Parameter.getType()->getAsCXXRecordDecl();
  if (!Record)
    return;
  for (const FieldDecl *Field : Record->fields()) {
    const int64_t Part =
        bytesOf(Field->getType(), Field->getASTContext()).value_or(0);
    if (2 * Part > Bytes && Place::of(*Field).isUserCode())
      Finding.note(Place::of(*Field),
                   (Record->isLambda() ? "this capture" : quoted(*Field)) +
                       " takes " + grouped(Part) + " of them");
  }
}

void checkParameters(const Unit &U, const View &V, const FunctionDecl &Kernel,
                     Reporter &Report) {
  const Arch Target = V.Archs.front();
  const ToolkitVersion Toolkit = U.Settings.Toolkit;
  const int64_t Limit = maxParameterBytes(Target, Toolkit);
  const ParameterBlock Block = layOut(Kernel);
  if (Block.Bytes <= Limit)
    return;
  const Place Launch = firstUseOf(V, Kernel);
  const Place At = Place::of(Kernel).isUserCode() ? Place::of(Kernel) : Launch;
  const std::string Padding =
      Block.Padding ? " (" + grouped(Block.Padding) + " of padding)" : "";
  FindingBuilder Finding = Report.report(
      Level::Error, At,
      llvm::formatv("the parameters of {0} take {1} bytes{2}, but the limit is "
                    "{3} on {4} with CUDA {5}.{6}",
                    describe(Kernel), grouped(Block.Bytes), Padding,
                    grouped(Limit), Target.name(), Toolkit.Major,
                    Toolkit.Minor));
  Finding.note(Place::of(*Block.Largest),
               llvm::formatv("the largest is {0}, of type {1}, with {2} bytes",
                             quoted(*Block.Largest),
                             quoted(Block.Largest->getType(), *V.Context),
                             grouped(Block.LargestBytes)));
  noteLargestMember(Finding, *Block.Largest, Block.LargestBytes);
  Finding.note(Launch, "launched here");
  Finding.note(At, Block.Bytes - Block.Padding <= Limit
                       ? "order the parameters by falling alignment, or pass "
                         "the largest through a pointer to device memory"
                       : "copy the data to device or __constant__ memory, and "
                         "pass a pointer to it");
}

class KernelParamSize : public Rule {
public:
  KernelParamSize()
      : Rule({.Name = "cuda-kernel-param-size",
              .Summary = "A kernel's parameters take more bytes than a launch "
                         "can pass.",
              .Page = Page}) {}

  void checkUnit(const Unit &U, Reporter &Report) const override {
    for (const View &V : U.Devices)
      for (const FunctionDecl *Kernel : kernelsOf(V))
        checkParameters(U, V, *Kernel, Report);
  }
};

const RegisterRule<KernelParamSize> Registered;

} // namespace
} // namespace cudatidy
