// Side: which end is padded.
#pragma once

namespace tenon {

/// Where the padding goes along each input's first axis. Later axes are padded at their ends.
enum class Side { kEnd, kStart };

}  // namespace tenon
