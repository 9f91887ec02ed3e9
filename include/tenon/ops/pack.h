// Pack and concat join tensors; unpack and split take one apart.
#pragma once

#include "tenon/context.h"
#include "tenon/core/scalar.h"
#include "tenon/core/side.h"
#include "tenon/core/tensor.h"
#include "tenon/core/view_list.h"

namespace tenon {

/// Stacks inputs of one shape along a new axis.
TENON_API Result<Tensor> pack(ViewList inputs, int axis = 0, const Context& context = {});

/// Stacks inputs of one shape along a new axis of `out`, which has exactly the result's shape.
TENON_API Status pack_into(const MutableView& out, ViewList inputs, int axis = 0,
                           const Context& context = {});

/// Joins inputs along an axis that they have. They must agree on the others.
TENON_API Result<Tensor> concat(ViewList inputs, int axis = 0, const Context& context = {});

/// Joins inputs along an axis of `out`. An input that is already in its place is left alone.
TENON_API Status concat_into(const MutableView& out, ViewList inputs, int axis = 0,
                             const Context& context = {});

/// The reverse of pack: copies index i of `input`, along `axis`, to outs[i].
TENON_API Status unpack_into(MutableViewList outs, const View& input, int axis = 0,
                             const Context& context = {});

/// The reverse of concat. The shapes of `outs` say where to cut.
TENON_API Status split_into(MutableViewList outs, const View& input, int axis = 0,
                            const Context& context = {});

/// Packs inputs of one rank and different sizes on axis 0, padding the end of each axis.
TENON_API Result<Tensor> pack_padded(ViewList inputs, const Scalar& padding,
                                     const Context& context = {});

/// Packs and pads into `out`, which may be larger than the largest input.
TENON_API Status pack_padded_into(const MutableView& out, ViewList inputs, const Scalar& padding,
                                  const Context& context = {});

/// Like pack_padded, but `side` says where the padding goes along each input's first axis.
TENON_API Result<Tensor> pack_padded(ViewList inputs, const Scalar& padding, Side side,
                                     const Context& context = {});

/// Like pack_padded_into, but `side` says where the padding goes along each input's first axis.
TENON_API Status pack_padded_into(const MutableView& out, ViewList inputs, const Scalar& padding,
                                  Side side, const Context& context = {});

}  // namespace tenon
