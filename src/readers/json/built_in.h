#pragma once

#include <span>
#include <vector>

#include "base/embedded.h"
#include "readers/reader.h"

// The formats that the files of json/formats define. Each file is named after its format, and has:
//
//   key     A key that each of its documents has, by which they are found in a log.
//   claims  Patterns that the start of such a file matches, all of them, and no other file does.
//   json    As a source's `json`.
namespace noworse {

std::span<const EmbeddedFile> EmbeddedFormats();

// A definition is parsed when its reader first meets JSON.
std::vector<Reader> BuiltInJsonReaders();

}  // namespace noworse
