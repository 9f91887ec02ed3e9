#include "tenon/eigen.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unsupported/Eigen/CXX11/Tensor>

#include <atomic>
#include <complex>
#include <cstdint>
#include <functional>
#include <numeric>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "tenon/tenon.h"

namespace tenon {
namespace {

using testing::ElementsAre;
using RowMatrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using ColumnTensor = Eigen::Tensor<float, 3>;
using RowTensor = Eigen::Tensor<float, 3, Eigen::RowMajor>;

template <class T>
using ViewOf = decltype(view(std::declval<T>()));

template <class T>
concept Viewable = requires {
  typename ViewOf<T>;
};

template <class Plain, class Source>
concept Mappable = requires {
  to_eigen<Plain>(std::declval<Source>());
};

// What is const stays read-only.
static_assert(std::is_same_v<ViewOf<Eigen::MatrixXf&>, MutableView>);
static_assert(std::is_same_v<ViewOf<const Eigen::MatrixXf&>, View>);
static_assert(std::is_same_v<ViewOf<Eigen::VectorXf&>, MutableView>);
static_assert(std::is_same_v<ViewOf<const Eigen::VectorXf&>, View>);
static_assert(std::is_same_v<ViewOf<Eigen::Block<const Eigen::MatrixXf>>, View>);
static_assert(std::is_same_v<ViewOf<Eigen::Map<const Eigen::VectorXf>&>, View>);
static_assert(std::is_same_v<ViewOf<const RowTensor&>, View>);
static_assert(std::is_same_v<ViewOf<Eigen::TensorMap<const RowTensor>>, View>);
static_assert(Mappable<const Eigen::MatrixXf, View> && !Mappable<Eigen::MatrixXf, View>);
static_assert(Mappable<Eigen::MatrixXf, Tensor&> && !Mappable<Eigen::MatrixXf, const Tensor&>);

// Nothing that would dangle compiles.
static_assert(!Viewable<Eigen::MatrixXf> && !Viewable<Eigen::VectorXf> && !Viewable<RowTensor>);
static_assert(!Viewable<Eigen::Ref<const Eigen::MatrixXf>>);
static_assert(!Viewable<decltype(Eigen::MatrixXf() + Eigen::MatrixXf())>);
static_assert(!Mappable<const Eigen::MatrixXf, Tensor>);

std::vector<float> elements(const View& input) {
  const Tensor dense = copy(input).value();
  const std::span<const float> values = dense.span<float>().value();
  return {values.begin(), values.end()};
}

template <class Matrix>
class EigenOrderTest : public testing::Test {
 protected:
  Matrix matrix{{0, 1, 2, 3}, {4, 5, 6, 7}, {8, 9, 10, 11}};
};
using Orders = testing::Types<Eigen::MatrixXf, RowMatrix>;
TYPED_TEST_SUITE(EigenOrderTest, Orders, );

TYPED_TEST(EigenOrderTest, ViewsAMatrixWhereItIs) {
  const MutableView whole = view(this->matrix);
  EXPECT_EQ(whole.data(), this->matrix.data());
  EXPECT_EQ(whole.shape(), Shape(3, 4));
  EXPECT_THAT(elements(whole), ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11));
}

TYPED_TEST(EigenOrderTest, ViewsBlocksAndVectors) {
  auto row = this->matrix.row(1);
  auto column = this->matrix.col(2);
  EXPECT_EQ(view(row).shape(), Shape(4));
  EXPECT_THAT(elements(view(row)), ElementsAre(4, 5, 6, 7));
  EXPECT_THAT(elements(view(column)), ElementsAre(2, 6, 10));
  EXPECT_THAT(elements(view(this->matrix.row(2).segment(1, 2))), ElementsAre(9, 10));
  EXPECT_THAT(elements(view(this->matrix.diagonal())), ElementsAre(0, 5, 10));
  EXPECT_THAT(elements(view(this->matrix.block(1, 1, 2, 2))), ElementsAre(5, 6, 9, 10));
  EXPECT_THAT(elements(view(this->matrix.block(1, 1, 2, 2).transpose())), ElementsAre(5, 9, 6, 10));
  EXPECT_EQ(view(this->matrix.array()), view(this->matrix));
}

TYPED_TEST(EigenOrderTest, WritesOnlyTheBlock) {
  const MutableView block = view(this->matrix.block(1, 1, 2, 2));
  pow_into(block, block, 2).value();
  EXPECT_THAT(elements(view(this->matrix)), ElementsAre(0, 1, 2, 3, 4, 25, 36, 7, 8, 81, 100, 11));
}

TYPED_TEST(EigenOrderTest, MapsAnyStrides) {
  Tensor tensor = copy(view(this->matrix)).value();
  auto map = to_eigen<TypeParam>(tensor.slice(1, 1, 4, 2).flip(0).value()).value();
  ASSERT_EQ(Shape(map.rows(), map.cols()), Shape(3, 2));
  EXPECT_EQ(map(0, 1), 11);
  EXPECT_THAT(elements(view(map)), ElementsAre(9, 11, 5, 7, 1, 3));
  map(2, 0) = -1;
  EXPECT_EQ(elements(tensor)[1], -1);
}

TEST(EigenTest, MapsVectorsAndBroadcasts) {
  const Tensor tensor = Tensor::from<float>({1, 2, 3, 4, 5, 6}, {3, 2}).value();
  const View column = tensor.select(1, 1).value();
  EXPECT_EQ(to_eigen<const Eigen::Vector3f>(column)->sum(), 12);
  EXPECT_EQ(to_eigen<const Eigen::RowVectorXf>(column).value()(2), 6);
  EXPECT_EQ(to_eigen<const Eigen::MatrixXf>(column.broadcast_to({5, 3}).value())->sum(), 60);
}

TEST(EigenTest, KnowsEigensElementTypes) {
  Eigen::Matrix<Eigen::half, 2, 2> halves;
  fill(view(halves), 1.5).value();
  EXPECT_EQ(static_cast<float>(halves(1, 1)), 1.5F);
  EXPECT_EQ(dtype_of<Eigen::bfloat16>, DType::kBFloat16);
  Eigen::MatrixXcd empty;
  EXPECT_EQ(view(empty).dtype(), DType::kComplex128);
  EXPECT_EQ(crc32c(view(empty)).value(), 0);
}

TEST(EigenTest, RefusesMapsThatWouldBeWrong) {
  const Tensor tensor = full({2, 3}, 0, DType::kFloat32).value();
  const auto* const bytes = static_cast<const std::byte*>(tensor.data());
  const auto refusal = [](const View& input) {
    return std::string(to_eigen<const Eigen::Matrix2f>(input).status().message());
  };
  EXPECT_EQ(refusal(tensor), "to_eigen: shape [2, 3] does not fit the type's fixed size");
  EXPECT_EQ(refusal({bytes, DType::kFloat32, {4}, {}}),
            "to_eigen: asked for rank 2, but the shape is [4]");
  EXPECT_EQ(refusal({bytes, DType::kInt32, {2, 2}, {}}),
            "to_eigen: asked for float32, but the dtype is int32");
  EXPECT_EQ(refusal({bytes + 1, DType::kFloat32, {2, 2}, {}}),
            "to_eigen: the data is misaligned for float32; call copy first");
  EXPECT_EQ(refusal({bytes, DType::kFloat32, {2, 2}, {Device::kCuda, 1}}),
            "to_eigen: the data is on cuda:1");
  EXPECT_EQ(refusal({nullptr, DType::kFloat32, {2, 2}, {}}),
            "to_eigen: the view's data is null, but its shape is [2, 2]");
}

TEST(EigenTest, TensorsKeepTheirIndicesInEitherOrder) {
  ColumnTensor columns(2, 3, 4);
  std::iota(columns.data(), columns.data() + columns.size(), 0.0F);
  RowTensor rows(2, 3, 4);
  copy_into(view(rows), view(columns)).value();
  EXPECT_EQ(rows(1, 0, 2), columns(1, 0, 2));
  EXPECT_EQ(rows(0, 2, 3), columns(0, 2, 3));

  EXPECT_EQ(&to_eigen<ColumnTensor>(view(columns)).value()(1, 2, 1), &columns(1, 2, 1));
  EXPECT_EQ(&to_eigen<const RowTensor>(view(rows)).value()(1, 2, 1), &rows(1, 2, 1));
  EXPECT_EQ(view(to_eigen<RowTensor>(view(rows)).value()), view(rows));
  EXPECT_EQ(to_eigen<ColumnTensor>(view(rows)).status().message(),
            "to_eigen: the view is not dense in column-major order, as the tensor type needs");
}

TEST(EigenTest, ViewsFixedAndScalarTensors) {
  Eigen::TensorFixedSize<int32_t, Eigen::Sizes<2, 3>> fixed;
  EXPECT_EQ(view(fixed).shape(), Shape(2, 3));
  Eigen::Tensor<float, 0> scalar;
  fill(view(scalar), 7).value();
  EXPECT_EQ(view(scalar).shape(), Shape());
  EXPECT_EQ(scalar(), 7);
}

TEST(EigenTest, RefusesShapesThatATensorTypeCannotHave) {
  using Fixed = Eigen::TensorFixedSize<float, Eigen::Sizes<2, 3>, Eigen::RowMajor>;
  using Narrow = Eigen::Tensor<float, 2, Eigen::RowMajor, int>;
  std::vector<float> values(6);
  const auto shaped = [&](const Shape& shape) { return view(values.data(), shape); };

  EXPECT_EQ(&to_eigen<Fixed>(shaped({2, 3})).value()(1, 2), &values[5]);
  EXPECT_EQ(to_eigen<const Fixed>(shaped({1, 2})).status().message(),
            "to_eigen: shape [1, 2] does not fit the type's fixed size");
  EXPECT_EQ(&to_eigen<Narrow>(shaped({3, 2})).value()(2, 1), &values[5]);
  EXPECT_EQ(to_eigen<Narrow>(shaped({65536, 32768})).status().message(),
            "to_eigen: shape [65536, 32768] does not fit the type's Index");
  EXPECT_FALSE(to_eigen<Narrow>(shaped({0, int64_t{1} << 32})).ok());
  EXPECT_EQ((to_eigen<Eigen::Tensor<float, 0>>(shaped({}))->data()), values.data());
}

class CountingPool : public Eigen::ThreadPool {
 public:
  using Eigen::ThreadPool::ThreadPool;

  void Schedule(std::function<void()> work) override {
    ++scheduled;
    Eigen::ThreadPool::Schedule(std::move(work));
  }

  std::atomic<int> scheduled = 0;
};

TEST(EigenExecutorTest, SharesWorkWithTheApplicationsPool) {
  CountingPool pool(3);
  EigenExecutor executor(pool);
  EXPECT_EQ(executor.concurrency(), 4);

  std::vector<float> bases(1 << 20);
  std::iota(bases.begin(), bases.end(), 0.0F);
  const Tensor shared = pow(view(bases), 0.3, {.executor = &executor}).value();
  const Tensor alone = pow(view(bases), 0.3).value();
  EXPECT_GT(pool.scheduled, 0);
  EXPECT_EQ(crc32c(shared).value(), crc32c(alone).value());
}

TEST(EigenExecutorTest, RunsFromInsideThePoolsOnlyThread) {
  std::atomic<int> calls = 0;
  {
    Eigen::ThreadPool pool(1);
    pool.Schedule([&] {
      const auto count = [](void* state, size_t) { ++*static_cast<std::atomic<int>*>(state); };
      EigenExecutor(pool).run(100, count, &calls);
    });
  }
  EXPECT_EQ(calls, 100);
}

}  // namespace
}  // namespace tenon
