// Undoes what Python's base64 and zlib did to a bundle. A program may need no library for it.
#pragma once

#include <optional>

#include "support.h"

namespace COCLPY_INTERNAL coclpy {

// The bytes behind a DEFLATE stream (RFC 1951) in padded base64, or nothing if either is broken.
std::optional<std::string> decompress(std::string_view base64);

uint32_t adler32(std::string_view bytes);

}  // namespace coclpy
