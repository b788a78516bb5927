#pragma once

#include <atomic>
#include <concepts>
#include <cstddef>
#include <utility>

#include <clumen/base/api.h>

namespace clumen {

/// Base of the objects that `Ref` shares. The count is atomic; the last `Ref` deletes the object.
class CLUMEN_API RefCounted {
public:
    RefCounted(const RefCounted&) = delete;
    RefCounted& operator=(const RefCounted&) = delete;

    int ref_count() const noexcept { return count_.load(std::memory_order_acquire); }

protected:
    RefCounted() = default;
    virtual ~RefCounted() = default;

private:
    template <typename T>
    friend class Ref;

    void add_ref() const noexcept { count_.fetch_add(1, std::memory_order_relaxed); }
    void drop_ref() const noexcept {
        if (count_.fetch_sub(1, std::memory_order_acq_rel) == 1) delete this;
    }

    mutable std::atomic<int> count_{0};
};

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDelete): the analyser cannot follow an atomic count.

/// An owning pointer to a `RefCounted`. The count lives in the object, so `Ref(this)` is safe.
template <typename T>
class Ref {
public:
    Ref() = default;
    Ref(std::nullptr_t) noexcept {}
    explicit Ref(T* object) noexcept : object_(object) {
        if (object_) object_->add_ref();
    }
    Ref(const Ref& other) noexcept : Ref(other.object_) {}
    Ref(Ref&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
    template <std::derived_from<T> U>
    Ref(const Ref<U>& other) noexcept : Ref(other.get()) {}
    ~Ref() {
        if (object_) object_->drop_ref();
    }

    Ref& operator=(Ref other) noexcept {
        std::swap(object_, other.object_);
        return *this;
    }

    T* get() const noexcept { return object_; }
    T& operator*() const noexcept { return *object_; }
    T* operator->() const noexcept { return object_; }
    explicit operator bool() const noexcept { return object_ != nullptr; }
    bool operator==(const Ref&) const = default;

private:
    T* object_ = nullptr;
};

// NOLINTEND(clang-analyzer-cplusplus.NewDelete)

template <typename T, typename... Args>
Ref<T> make_ref(Args&&... args) {
    return Ref<T>(new T(std::forward<Args>(args)...));
}

}  // namespace clumen
