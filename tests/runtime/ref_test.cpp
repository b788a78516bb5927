#include <clumen/base/ref.h>

#include "tests/support/fixtures.h"

namespace clumen::test {
namespace {

struct Node : RefCounted {
    explicit Node(int& counter) : deaths(counter) {}
    ~Node() override { ++deaths; }

    int& deaths;
    Ref<Node> next;
};

struct Leaf : Node {
    using Node::Node;
};

TEST(Ref, TheLastOneDeletes) {
    int deaths = 0;
    auto first = make_ref<Node>(deaths);
    Ref<Node> second = first;
    EXPECT_EQ(first->ref_count(), 2);
    EXPECT_EQ(first, second);
    first = nullptr;
    EXPECT_FALSE(first);
    EXPECT_EQ(deaths, 0);
    second = nullptr;
    EXPECT_EQ(deaths, 1);
}

TEST(Ref, MovingLeavesTheCount) {
    int deaths = 0;
    auto first = make_ref<Node>(deaths);
    const Ref<Node> second = std::move(first);
    EXPECT_EQ(second->ref_count(), 1);
}

TEST(Ref, APlainPointerAndABaseShareTheCount) {
    int deaths = 0;
    const auto leaf = make_ref<Leaf>(deaths);
    const Ref<Leaf> again(leaf.get());
    const Ref<Node> base = leaf;
    EXPECT_EQ(leaf->ref_count(), 3);
}

TEST(Ref, MayBeAssignedWhatOnlyItKeepsAlive) {
    int deaths = 0;
    auto head = make_ref<Node>(deaths);
    head->next = make_ref<Node>(deaths);
    head = head->next;
    EXPECT_EQ(deaths, 1);
    head = *&head;
    EXPECT_EQ(deaths, 1);
    EXPECT_EQ(head->ref_count(), 1);
}

TEST(Ref, CountsAcrossThreads) {
    int deaths = 0;
    const auto shared = make_ref<Node>(deaths);
    in_parallel(4, [&](int) {
        for (int round = 0; round < 200; ++round) const std::vector copies(1000, shared);
    });
    ASSERT_EQ(deaths, 0);
    EXPECT_EQ(shared->ref_count(), 1);
}

}  // namespace
}  // namespace clumen::test
