// Rebuilds a hot kernel for what its launches have in common. Facts are only ever dropped, so a
// build's set of arguments also identifies their values.
#include <algorithm>
#include <cstring>

#include "launch/plan.h"

namespace coclpy {
namespace {

constexpr unsigned kMostSpecialisations = 3;
constexpr size_t kMostConstantArguments = 64, kWidestLoad = 16;
// Each further build must wait eight times as long.
constexpr uint64_t kHotLaunches = 3, kHotThreads = 1 << 21;

enum class Policy { Never, WhenHot, Always };

Policy specialisation_policy() {
  static const Policy policy = [] {
    const std::string_view value = setting("COCLPY_SPECIALISE");
    return value == "0" ? Policy::Never : value == "always" ? Policy::Always : Policy::WhenHot;
  }();
  return policy;
}

uint32_t argument_bits(const Launch& launch, const KernelArgument& argument) {
  uint32_t bits;
  memcpy(&bits, &launch.parameters[argument.offset], sizeof bits);
  return bits;
}

const Allocation* table_of(Device& device, const Launch& launch, const KernelArgument& argument) {
  return find_allocation(variable_address(device, *launch.function->module, argument.index));
}

// Grows whenever a table changes. Zero if the host does not know what they all hold.
uint64_t revisions_of_tables(Device& device, const Launch& launch, const Form& form,
                             const LaunchHistory& history) {
  uint64_t revisions = 0, bytes = 0;
  for (size_t index : history.tables) {
    const Allocation* table = table_of(device, launch, form.arguments[index]);
    if (!table || !table->known || (bytes += table->size) > kMostKnownBytes) return 0;
    revisions += table->known->revision;
  }
  return revisions;
}

// A fact that the form's text makes no use of is not worth a build.
void begin_history(LaunchHistory& history, Device& device, const Form& form, const Launch& launch) {
  const std::string text = launch.function->module->bundle.text(form.chunks);
  history.has_begun = true;
  history.is_distinct = contains(text, "COCLPY_DISTINCT");
  history.values.resize(std::min(form.arguments.size(), kMostConstantArguments));
  for (size_t i = 0; i < history.values.size(); ++i) {
    const KernelArgument& argument = form.arguments[i];
    if (argument.kind != ArgumentKind::Value || argument.size != sizeof(uint32_t) ||
        !contains(text, "COCLPY_ARGUMENT_" + std::to_string(i)))
      continue;
    history.constant_arguments |= uint64_t(1) << i;
    history.values[i] = argument_bits(launch, argument);
  }
  for (size_t i = 0; i < form.arguments.size(); ++i)
    if (form.arguments[i].kind == ArgumentKind::Variable &&
        contains(text, "COCLPY_TABLE_" + std::to_string(i) + ")"))
      history.tables.push_back(i);
  history.table_revisions = revisions_of_tables(device, launch, form, history);
}

void note_launch(LaunchHistory& history, Device& device, const Form& form, const Launch& launch,
                 bool is_distinct) {
  const uint64_t revisions = revisions_of_tables(device, launch, form, history);
  const bool loses_tables =
      !history.tables.empty() && (!revisions || revisions != history.table_revisions);
  if (loses_tables) history.tables.clear();
  uint64_t constant = history.constant_arguments;
  for (size_t i = 0; i < history.values.size(); ++i)
    if ((constant >> i & 1) && history.values[i] != argument_bits(launch, form.arguments[i]))
      constant &= ~(uint64_t(1) << i);
  if (constant != history.constant_arguments || (history.is_distinct && !is_distinct) ||
      loses_tables) {
    history.launches = history.threads = 0;
    history.is_specialised = false;
  }
  history.constant_arguments = constant;
  history.is_distinct &= is_distinct;
}

void count_launch(LaunchHistory& history, const Launch& launch) {
  ++history.launches;
  history.threads += launch.shape.blocks() * launch.shape.threads();
}

bool is_hot(const LaunchHistory& history) {
  if (runtime().is_exiting) return false;
  if (history.specialisations == kMostSpecialisations) return false;
  const unsigned patience = 3 * history.specialisations;
  return specialisation_policy() == Policy::Always ||
         (history.launches >= kHotLaunches << patience && history.threads >= kHotThreads
                                                                                 << patience);
}

}  // namespace

void specialise(Variant& variant, Device& device, const Launch& launch, bool is_distinct,
                bool is_retry) {
  if (specialisation_policy() == Policy::Never) return;
  KernelBuilds& builds = device.builds[launch.function->id];
  LaunchHistory& history = builds.history(*variant.form);
  if (!history.has_begun) begin_history(history, device, *variant.form, launch);
  note_launch(history, device, *variant.form, launch, is_distinct);
  if (!is_retry) count_launch(history, launch);
  // Every further shape would multiply the builds.
  const dim3 first = builds.shapes.front();
  if (variant.block[0] != first.x || variant.block[1] != first.y || variant.block[2] != first.z)
    return;
  if (!history.is_specialised && is_hot(history)) {
    history.is_specialised = true;
    ++history.specialisations;
  }
  if (!history.is_specialised) return;
  variant.is_distinct = history.is_distinct;
  variant.constant_arguments = history.constant_arguments;
  // A launch that is held up by the host may yet see a table that the host writes later.
  variant.knows_tables = !history.tables.empty() && !device.may_await_host();
}

bool count_repeat(LaunchHistory& history, const Launch& launch) {
  if (specialisation_policy() == Policy::Never) return true;
  const uint64_t launches = history.launches, threads = history.threads;
  count_launch(history, launch);
  if (history.is_specialised ? history.tables.empty() : !is_hot(history)) return true;
  history.launches = launches, history.threads = threads;
  return false;
}

std::string table_macros(Device& device, const Launch& launch, const Form& form) {
  std::string macros = "#define COCLPY_KNOWN_TABLES\n";
  for (size_t index : device.builds[launch.function->id].history(form).tables) {
    std::string bytes = table_of(device, launch, form.arguments[index])->known->bytes;
    bytes.resize(round_up(bytes.size(), kWidestLoad));
    macros += "#define COCLPY_TABLE_" + std::to_string(index) + " ";
    for (uint32_t word, at = 0; at < bytes.size(); at += sizeof word) {
      memcpy(&word, &bytes[at], sizeof word);
      macros += std::to_string(word) + "u,";
    }
    macros += "\n";
  }
  return macros;
}

void stop_specialising(LaunchHistory& history) {
  history.is_specialised = false;
  history.specialisations = kMostSpecialisations;
}

}  // namespace coclpy
