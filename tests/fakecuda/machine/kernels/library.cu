// Thrust's algorithms, checked against the standard library's.
#include <algorithm>
#include <numeric>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/sort.h>
#include <vector>

struct Larger {
    __host__ __device__ bool operator()(int a, int b) const
    {
        return a > b;
    }
};

template <class T>
static bool equal(const thrust::device_vector<T> &on_card, const std::vector<T> &wanted)
{
    std::vector<T> found(on_card.size());
    thrust::copy(on_card.begin(), on_card.end(), found.begin());
    return found == wanted;
}

int main()
{
    std::vector<int> numbers(200000);
    unsigned seed = 1;
    for (int &number : numbers)
        number = (int)(seed = seed * 1664525 + 1013904223) >> 18;
    thrust::device_vector<int> on_card = numbers;

    printf("%d\n", thrust::reduce(on_card.begin(), on_card.end()) ==
                       std::accumulate(numbers.begin(), numbers.end(), 0));
    thrust::sort(on_card.begin(), on_card.end());
    std::sort(numbers.begin(), numbers.end());
    printf("%d\n", equal(on_card, numbers));
    thrust::sort(on_card.begin(), on_card.end(), Larger());
    std::reverse(numbers.begin(), numbers.end());
    printf("%d\n", equal(on_card, numbers));
    thrust::transform(on_card.begin(), on_card.end(), on_card.begin(), thrust::negate<int>());
    thrust::inclusive_scan(on_card.begin(), on_card.end(), on_card.begin());
    std::transform(numbers.begin(), numbers.end(), numbers.begin(), std::negate<int>());
    std::partial_sum(numbers.begin(), numbers.end(), numbers.begin());
    printf("%d\n", equal(on_card, numbers));
}
