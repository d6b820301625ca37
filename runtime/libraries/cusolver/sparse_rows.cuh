// A sparse matrix on the host, as a list of sorted rows.
#pragma once

#include "../common/staging.cuh"
#include "orderings.cuh"

namespace coclpy::libraries::solver {

template <typename V>
struct Term {
  int index;
  V value;
};
template <typename V>
using Line = std::vector<Term<V>>;
template <typename V>
using Lines = std::vector<Line<V>>;

template <typename V>
void sort_line(Line<V>& line) {
  std::stable_sort(line.begin(), line.end(), [](const auto& a, const auto& b) { return a.index < b.index; });
}

template <typename V>
Graph graph_of(const Lines<V>& rows) {
  Graph graph(rows.size());
  for (int row = 0; row < int(rows.size()); ++row)
    for (const Term<V>& term : rows[row])
      if (term.index != row) graph[row].push_back(term.index), graph[term.index].push_back(row);
  for (Order& neighbours : graph) {
    std::sort(neighbours.begin(), neighbours.end());
    neighbours.erase(std::unique(neighbours.begin(), neighbours.end()), neighbours.end());
  }
  return graph;
}

// Joins the columns that share a row.
template <typename V>
Graph column_graph(const Lines<V>& rows, int columns) {
  Graph rows_of(columns), graph(columns);
  for (int row = 0; row < int(rows.size()); ++row)
    for (const Term<V>& term : rows[row]) rows_of[term.index].push_back(row);
  Order seen_by(columns, -1);
  for (int column = 0; column < columns; ++column) {
    seen_by[column] = column;
    for (int row : rows_of[column])
      for (const Term<V>& term : rows[row])
        if (std::exchange(seen_by[term.index], column) != column) graph[column].push_back(term.index);
  }
  return graph;
}

inline Order inverse_of(const Order& order) {
  Order places(order.size(), -1);
  for (size_t i = 0; i < order.size(); ++i) require(std::exchange(places.at(order[i]), i) < 0);
  return places;
}

template <typename V>
std::vector<V> gathered(const std::vector<V>& values, const Order& order) {
  std::vector<V> picked;
  for (int place : order) picked.push_back(values.at(place));
  return picked;
}

// A[row_order, column_order].
template <typename V>
Lines<V> permuted(const Lines<V>& a, const Order& row_order, const Order& column_order) {
  const Order places = inverse_of(column_order);
  Lines<V> rows = gathered(a, row_order);
  for (Line<V>& row : rows) {
    for (Term<V>& term : row) term.index = places.at(term.index);
    sort_line(row);
  }
  return rows;
}

template <typename V>
Lines<V> transposed(const Lines<V>& a) {
  Lines<V> columns(a.size());
  for (int row = 0; row < int(a.size()); ++row)
    for (const auto& [column, value] : a[row]) columns[column].push_back({row, value});
  return columns;
}

template <typename V>
void mirror_lower_triangle(Lines<V>& a) {
  for (int row = 0; row < int(a.size()); ++row) {
    while (!a[row].empty() && a[row].back().index > row) a[row].pop_back();
    for (const auto& [column, value] : a[row])
      if (column < row) a[column].push_back({row, conjugated(value)});
  }
}

}  // namespace coclpy::libraries::solver
