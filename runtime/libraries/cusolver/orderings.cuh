// Orders the rows and columns of a sparse matrix so that its factors stay sparse.
#pragma once

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>
#include <vector>

namespace coclpy::libraries::solver {

using Order = std::vector<int>;
// The neighbours of each node, each once, and never the node itself.
using Graph = std::vector<std::vector<int>>;

// Takes a graph apart by levels: the nodes at each distance from one at its edge.
class Levels {
 public:
  explicit Levels(const Graph& graph) : graph_(graph), is_taken_(graph.size()), visits_(graph.size()) {}

  // Of the nodes that `start` is joined to, without passing one that is taken.
  std::vector<Order> around(int start) {
    std::vector<Order> best = from(start);
    for (;;) {
      std::vector<Order> farther = from(*std::min_element(best.back().begin(), best.back().end(), by_degree()));
      if (farther.size() <= best.size()) return farther;
      best = std::move(farther);
    }
  }

  bool is_taken(int node) const { return is_taken_[node]; }
  void take(const Order& nodes, Order& order) {
    for (int node : nodes) is_taken_[node] = true, order.push_back(node);
  }

 private:
  struct ByDegree {
    const Graph& graph;
    bool operator()(int a, int b) const { return graph[a].size() < graph[b].size(); }
  };
  ByDegree by_degree() const { return {graph_}; }

  std::vector<Order> from(int start) {
    std::vector<Order> levels;
    visits_[start] = ++search_;
    for (Order next = {start}; !next.empty();) {
      levels.push_back(std::exchange(next, {}));
      for (int node : levels.back()) {
        const size_t first = next.size();
        for (int other : graph_[node])
          if (!is_taken_[other] && std::exchange(visits_[other], search_) != search_) next.push_back(other);
        std::stable_sort(next.begin() + first, next.end(), by_degree());
      }
    }
    return levels;
  }

  const Graph& graph_;
  std::vector<bool> is_taken_;
  std::vector<size_t> visits_;
  size_t search_ = 0;
};

inline Order counting(size_t count) {
  Order order(count);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

inline Order natural_order(const Graph& graph) { return counting(graph.size()); }

inline Order reverse_cuthill_mckee(const Graph& graph) {
  Levels levels(graph);
  Order order;
  for (int node : natural_order(graph))
    if (!levels.is_taken(node))
      for (const Order& level : levels.around(node)) levels.take(level, order);
  return {order.rbegin(), order.rend()};
}

// A middle level parts its component in two, and so comes after both.
inline Order nested_dissection(const Graph& graph) {
  Levels levels(graph);
  Order order;
  for (int node : natural_order(graph))
    while (!levels.is_taken(node)) {
      const std::vector<Order> found = levels.around(node);
      if (found.size() > 2) levels.take(found[found.size() / 2], order);
      else for (const Order& level : found) levels.take(level, order);
    }
  return {order.rbegin(), order.rend()};
}

// An eliminated node stands for the clique of its neighbours, and degrees are upper bounds.
inline Order minimum_degree(const Graph& given_graph) {
  const int count = given_graph.size();
  Graph graph = given_graph, cliques_of(count), members(count);
  std::vector<int> degrees(count), joined(count, -1), counted(count, -1), outside(count);
  std::set<std::pair<int, int>> waiting;
  for (int node = 0; node < count; ++node) waiting.emplace(degrees[node] = graph[node].size(), node);
  const auto drop = [](Order& nodes, auto test) { nodes.erase(std::remove_if(nodes.begin(), nodes.end(), test), nodes.end()); };
  Order order;
  while (!waiting.empty()) {
    const int pivot = order.emplace_back(waiting.extract(waiting.begin()).value().second);
    Order& clique = members[pivot];
    const auto join = [&](Order nodes) {
      for (int node : nodes)
        if (std::exchange(joined[node], pivot) != pivot) clique.push_back(node);
    };
    joined[pivot] = pivot;
    join(std::move(graph[pivot]));
    for (int absorbed : cliques_of[pivot]) join(std::exchange(members[absorbed], {}));
    for (int node : clique)
      for (int other : cliques_of[node]) {
        if (std::exchange(counted[other], pivot) != pivot) outside[other] = members[other].size();
        --outside[other];
      }
    for (int node : clique) {
      drop(graph[node], [&](int other) { return joined[other] == pivot; });
      drop(cliques_of[node], [&](int other) { return outside[other] <= 0; });
      size_t degree = graph[node].size() + clique.size() - 1;
      for (int other : cliques_of[node]) degree += outside[other];
      cliques_of[node].push_back(pivot);
      waiting.erase({degrees[node], node});
      waiting.emplace(degrees[node] = std::min<size_t>(degree, count - order.size()), node);
    }
  }
  return order;
}

}  // namespace coclpy::libraries::solver
