// The compiler's manifest, as coclpy/bundle/manifest.py defines it. docs/bundle-format.md has the bytes.
#pragma once

#include <vector>

#include "support.h"

namespace COCLPY_INTERNAL coclpy {

enum class ArgumentKind {
  Value,
  Pointer,
  Parameters,
  Variable,
  Report,
  Heap,
  Locks,
  Shared,
  Scratch,
  Launch,
  Grid,
  Children,
  Piece,
};

enum class FormKind { Direct, Native, Segmented };

// What in a block must be able to go on while the rest of it waits.
enum class Independence { None, Threads, Warps };

struct Parameter {
  size_t offset, size;
  bool is_pointer;
};

struct KernelArgument {
  ArgumentKind kind;
  size_t index;
  size_t offset, size;  // Its bytes in the packed parameters, if it has any.
};

struct Form {
  FormKind kind;
  std::string entry;
  size_t local_bytes, local_bytes_per_thread, scratch_bytes_per_thread;
  bool splittable;
  Independence independence;
  std::vector<size_t> chunks;
  std::vector<KernelArgument> arguments;
};

struct Kernel {
  std::string symbol, name, error;
  size_t static_shared_bytes, max_threads, max_registers;
  bool uses_f64, follows_pointers;
  std::vector<Parameter> parameters;
  size_t parameter_bytes;
  std::vector<Form> forms;
  bool may_wait = true;  // For something outside it, such as a flag that the host sets.
  bool takes_addresses = true;  // It may turn a pointer into a number.
  bool has_system_atomics = false;

  bool has_children() const {
    for (const KernelArgument& argument : forms.back().arguments)
      if (argument.kind == ArgumentKind::Children) return true;
    return false;
  }
};

struct Relocation {
  size_t offset, target;
  int64_t addend;
};

struct Variable {
  std::string symbol;
  size_t size, align;
  bool is_managed;
  std::string initial;
  std::vector<Relocation> relocations;
};

// A run of chunks, as stored. Most programs launch few of their kernels, so it is opened late.
struct SourceSection {
  size_t first_chunk;
  bool is_compressed;
  std::string bytes;
};

struct Bundle {
  std::vector<SourceSection> sources;
  size_t version = 0, chunk_count = 0;
  std::vector<Variable> variables;
  std::vector<Kernel> kernels;
  std::vector<size_t> native_probe;
  int architecture = 0;  // The compute capability that its build asked for, such as 86.

  std::string text(const std::vector<size_t>& chunk_list) const;
};

// Reads the bundle at `image`, never past a NUL or `limit` bytes.
Bundle read_bundle(const char* image, size_t limit = SIZE_MAX);

}  // namespace coclpy
