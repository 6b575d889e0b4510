#include "core/kernels/arithmetic.h"
#include "core/kernels/elementwise.h"
#include "ops.h"

namespace prepline {
namespace {

constexpr int kDeepestTree = 200;

// Turns each node of a tree into a further column of the program.
class TreeBinder {
 public:
  TreeBinder(const Fields& op, const OpSite& site) : program_(site.program) {
    const View<SEXP> names = op.strings("input");
    for (std::size_t k = 0; k < names.size; ++k) inputs_[utf8(names[k])] = site.output().inputs[k];
  }

  ColumnId bind(const Fields& node, int depth) {
    require(depth < kDeepestTree, "an expression is nested too deeply");
    if (node.has("column")) return bind_column(node);
    if (!node.has("call")) {
      const View<double> value = node.numbers("value");
      require(value.size == 1, "a constant is not one number");
      return add(elementwise<0>([constant = value[0]] { return constant; }), {});
    }
    const SEXP arguments = node.get("args");
    require(TYPEOF(arguments) == VECSXP && Rf_xlength(arguments) > 0, "a call has no arguments");
    std::vector<ColumnId> ids;
    for (R_xlen_t k = 0; k < Rf_xlength(arguments); ++k) {
      ids.push_back(bind(Fields(VECTOR_ELT(arguments, k)), depth + 1));
    }
    const std::string_view name = node.text("call");
    if (ids.size() == 1 || name == "ifelse") return add(function_kernel(name, ids.size()), ids);
    ColumnId result = ids[0];
    for (std::size_t k = 1; k < ids.size(); ++k) {
      result = add(function_kernel(name, 2), {result, ids[k]});
    }
    return result;
  }

 private:
  // A category reads as whether it is one of the node's levels.
  ColumnId bind_column(const Fields& node) {
    const auto found = inputs_.find(node.text("column"));
    require(found != inputs_.end(), "an expression uses a column that it does not list");
    const std::shared_ptr<Dictionary> levels = program_.columns[found->second].levels;
    require((levels != nullptr) == node.has("levels"), "an expression mistakes a column's type");
    if (!levels) return found->second;
    std::vector<double> table(levels->size() + 1, 0.0);
    for (const SEXP level : node.strings("levels")) table[levels->find(utf8(level))] = 1;
    table[0] = NA_REAL;
    return add(plain_lookup(std::move(table)), {found->second});
  }

  ColumnId add(std::unique_ptr<Kernel> kernel, std::vector<ColumnId> inputs) {
    require(kernel != nullptr, "an expression has an unknown function");
    program_.columns.push_back({std::move(kernel), std::move(inputs), nullptr, nullptr, nullptr});
    return program_.columns.size() - 1;
  }

  Program& program_;
  std::unordered_map<std::string_view, ColumnId> inputs_;
};

}  // namespace

void bind_expression(const Fields& op, const OpSite& site) {
  const ColumnId root = TreeBinder(op, site).bind(Fields(op.get("tree")), 0);
  site.output().inputs = {root};
  site.output().kernel = std::make_unique<Fill>(NA_REAL);  // so that NaN never stands for missing
}

}  // namespace prepline
