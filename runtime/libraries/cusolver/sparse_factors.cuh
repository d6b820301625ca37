// LU, Cholesky and QR factors of sparse matrices, computed on the host a row at a time.
#pragma once

#include <climits>
#include <limits>
#include <queue>

#include "sparse_rows.cuh"

namespace coclpy::libraries::solver {

// The row that is being eliminated. Its entries come out in the order of their ranks.
template <typename V>
class WorkRow {
 public:
  explicit WorkRow(int length) : values_(length), is_present_(length) {}

  void add(int index, V value, int rank) {
    if (!is_present_[index]) is_present_[index] = true, ranks_.emplace(-rank, index);
    values_[index] += value;
  }
  bool has_rank_below(int limit) const { return !ranks_.empty() && -ranks_.top().first < limit; }
  Term<V> take() {
    const int index = ranks_.top().second;
    ranks_.pop();
    is_present_[index] = false;
    return {index, std::exchange(values_[index], V())};
  }

 private:
  std::vector<V> values_;
  std::vector<char> is_present_;
  std::priority_queue<std::pair<int, int>> ranks_;
};

// Solves with an upper triangle whose rows start at their diagonal.
template <typename V>
void substitute_back(const Lines<V>& upper, std::vector<V>& x) {
  for (int row = upper.size(); row--;) {
    for (size_t i = 1; i < upper[row].size(); ++i) x[row] -= upper[row][i].value * x[upper[row][i].index];
    x[row] /= upper[row].empty() ? V() : upper[row][0].value;
  }
}

// Solves U^H U x = b.
template <typename V>
void substitute_both_ways(const Lines<V>& upper, std::vector<V>& x) {
  for (size_t row = 0; row < x.size(); ++row) {
    const Line<V>& line = upper[row];
    x[row] /= line.empty() ? V() : conjugated(line[0].value);
    for (size_t i = 1; i < line.size(); ++i) x[line[i].index] -= conjugated(line[i].value) * x[row];
  }
  substitute_back(upper, x);
}

template <typename V>
struct Factors {
  virtual ~Factors() = default;
  virtual std::vector<V> solve(std::vector<V> b) const = 0;

  // The first diagonal entry that is no larger than `tolerance`, or -1.
  virtual int zero_pivot(double tolerance) const {
    const auto is_zero = [&](const Line<V>& row) { return row.empty() || std::abs(row[0].value) <= tolerance; };
    const auto found = std::find_if(upper.begin(), upper.end(), is_zero);
    return found == upper.end() ? -1 : found - upper.begin();
  }

  Lines<V> upper;
};

struct Pivoting {
  // The diagonal stays if it is this much of its row's largest entry.
  double threshold = 1;
  // A pivot that is no larger than `zero` becomes `boost`, if that is set.
  double zero = 0, boost = 0;
};

// A[:, columns] = L U. The ones on the diagonal of L are left out.
template <typename V>
struct Lu : Factors<V> {
  Lu(const Lines<V>& a, Pivoting pivoting) : lower(a.size()), columns(counting(a.size())) {
    const int n = a.size();
    Order steps = columns;
    WorkRow<V> work(n);
    for (int row = 0; row < n; ++row) {
      work.add(columns[row], V(), row);
      for (const auto& [column, value] : a[row]) work.add(column, value, steps[column]);
      while (work.has_rank_below(row)) {
        const auto [column, value] = work.take();
        const Line<V>& above = this->upper[steps[column]];
        const V factor = value / above[0].value;
        lower[row].push_back({steps[column], factor});
        for (size_t i = 1; i < above.size(); ++i) work.add(above[i].index, -factor * above[i].value, steps[above[i].index]);
      }
      Line<V>& rest = this->upper.emplace_back();
      while (work.has_rank_below(n)) rest.push_back(work.take());
      choose_pivot(rest, pivoting);
      const int chosen = rest[0].index, displaced = columns[row];
      std::swap(columns[row], columns[steps[chosen]]);
      std::swap(steps[chosen], steps[displaced]);
    }
    for (Line<V>& row : this->upper) {
      for (Term<V>& term : row) term.index = steps[term.index];
      sort_line(row);
    }
  }

  std::vector<V> solve(std::vector<V> b) const override {
    for (size_t row = 0; row < b.size(); ++row)
      for (const auto& [column, value] : lower[row]) b[row] -= value * b[column];
    substitute_back(this->upper, b);
    std::vector<V> x(b.size());
    for (size_t i = 0; i < b.size(); ++i) x[columns[i]] = b[i];
    return x;
  }

  Lines<V> lower;
  Order columns;
  bool was_boosted = false;

 private:
  void choose_pivot(Line<V>& row, const Pivoting& pivoting) {
    const auto is_smaller = [](const auto& a, const auto& b) { return std::abs(a.value) < std::abs(b.value); };
    Term<V>& largest = *std::max_element(row.begin(), row.end(), is_smaller);
    if (std::abs(row[0].value) < pivoting.threshold * std::abs(largest.value)) std::swap(row[0], largest);
    if (pivoting.boost > 0 && std::abs(row[0].value) <= pivoting.zero) row[0].value = pivoting.boost, was_boosted = true;
  }
};

// A = U^H U, from the lower triangle of A. It stops at a pivot that is not positive.
template <typename V>
struct Cholesky : Factors<V> {
  explicit Cholesky(const Lines<V>& a) {
    Lines<V>& upper = this->upper = Lines<V>(a.size());
    WorkRow<V> work(a.size());
    for (int row = 0; row < int(a.size()); ++row) {
      work.add(row, V(), row);
      for (const auto& [column, value] : a[row])
        if (column <= row) work.add(column, value, column);
      while (work.has_rank_below(row)) {
        const auto [column, value] = work.take();
        Line<V>& above = upper[column];
        const V factor = value / above[0].value;
        above.push_back({row, conjugated(factor)});
        for (size_t i = 1; i < above.size(); ++i) work.add(above[i].index, -factor * above[i].value, above[i].index);
      }
      const auto pivot = std::real(work.take().value);
      if (!(pivot > 0)) return;
      upper[row].push_back({row, std::sqrt(pivot)});
    }
  }

  std::vector<V> solve(std::vector<V> b) const override { return substitute_both_ways(this->upper, b), b; }
};

// Givens rotations fold each row of A into R. They are kept, to be applied to right-hand sides.
template <typename V>
struct Rotations : Factors<V> {
  Rotations(Lines<V> a, int columns) {
    this->upper.resize(columns);
    Order rows = counting(a.size());
    const auto start = [&](int row) { return a[row].empty() ? columns : a[row][0].index; };
    std::stable_sort(rows.begin(), rows.end(), [&](int x, int y) { return start(x) < start(y); });
    for (int row : rows)
      for (Line<V>& line = a[row]; !line.empty();) rotate(row, line);
  }

  std::vector<V> solve(std::vector<V> b) const override {
    std::vector<V> x(this->upper.size());
    for (const Rotation& each : rotations_) each.apply(x[each.kept], b[each.folded]);
    substitute_back(this->upper, x);
    return x;
  }

 private:
  struct Rotation {
    void apply(V& top, V& bottom) const {
      const V turned = conjugated(cosine) * top + conjugated(sine) * bottom;
      bottom = cosine * bottom - sine * top, top = turned;
    }

    int kept, folded;
    V cosine, sine;
  };

  // Takes the first entry of `line` away.
  void rotate(int row, Line<V>& line) {
    const int column = line[0].index;
    Line<V>& kept = this->upper[column];
    const V top = kept.empty() ? V() : kept[0].value, bottom = line[0].value;
    if (bottom == V()) return void(line.erase(line.begin()));
    const auto length = std::hypot(std::abs(top), std::abs(bottom));
    const Rotation& rotation = rotations_.emplace_back(Rotation{column, row, top / length, bottom / length});
    merged_.clear(), rest_.clear();
    for (auto above = kept.begin(), below = line.begin(); above != kept.end() || below != line.end();) {
      const int index = std::min(above == kept.end() ? INT_MAX : above->index, below == line.end() ? INT_MAX : below->index);
      V upper = above != kept.end() && above->index == index ? above++->value : V();
      V lower = below != line.end() && below->index == index ? below++->value : V();
      rotation.apply(upper, lower);
      merged_.push_back({index, upper});
      if (index != column && lower != V()) rest_.push_back({index, lower});
    }
    kept = merged_, line = rest_;
  }

  std::vector<Rotation> rotations_;
  Line<V> merged_, rest_;
};

// R has the fill of A^H A, which an order that suits A can make dense. So this chooses its own.
template <typename V>
class Qr : public Factors<V> {
 public:
  Qr(Lines<V> a, int columns)
      : a_(std::move(a)), order_(minimum_degree(column_graph(a_, columns))), factors_(permuted(a_, counting(a_.size()), order_), columns) {}

  std::vector<V> solve(std::vector<V> b) const override { return gathered(factors_.solve(std::move(b)), inverse_of(order_)); }

  // The answer is for the caller's order. In no order is a pivot below the least singular value.
  int zero_pivot(double tolerance) const override {
    double doubtful = tolerance;
    for (const Line<V>& row : factors_.upper)
      if (!row.empty()) doubtful = std::max<double>(doubtful, std::abs(row[0].value) * kRounding);
    return least_singular_value() > kMargin * doubtful ? -1 : Rotations<V>(a_, order_.size()).zero_pivot(tolerance);
  }

 private:
  static constexpr int kMargin = 16, kIterations = 6;
  static constexpr double kRounding = std::numeric_limits<decltype(std::abs(V()))>::epsilon();

  // An estimate from above, by inverse iteration.
  double least_singular_value() const {
    std::vector<V> x(order_.size());
    for (size_t i = 0; i < x.size(); ++i) x[i] = std::sin(double(i) * i + 1);
    double growth = 0;
    for (int turn = 0; turn < kIterations; ++turn) {
      substitute_both_ways(factors_.upper, x);
      growth = 0;
      for (V value : x) growth = std::hypot(growth, double(std::abs(value)));
      for (V& value : x) value /= growth;
    }
    return 1 / std::sqrt(growth);
  }

  Lines<V> a_;
  Order order_;
  Rotations<V> factors_;
};

}  // namespace coclpy::libraries::solver
