package dev.duroc.latin.plan;

import com.google.common.collect.Lists;
import java.util.List;

/** Lists the inputs of a bound operator. */
final class OperatorInputs implements BoundOperator.Visitor<List<BoundRelation>> {
  @Override
  public List<BoundRelation> visit(BoundOperator.Load node) {
    return List.of();
  }

  @Override
  public List<BoundRelation> visit(BoundOperator.SqlPlan node) {
    return List.of();
  }

  @Override
  public List<BoundRelation> visit(BoundOperator.Generate node) {
    return List.of(node.input());
  }

  @Override
  public List<BoundRelation> visit(BoundOperator.Filter node) {
    return List.of(node.input());
  }

  @Override
  public List<BoundRelation> visit(BoundOperator.Group node) {
    return Lists.transform(node.inputs(), BoundOperator.Keyed::input);
  }

  @Override
  public List<BoundRelation> visit(BoundOperator.Join node) {
    return Lists.transform(node.inputs(), BoundOperator.Keyed::input);
  }

  @Override
  public List<BoundRelation> visit(BoundOperator.Union node) {
    return node.inputs();
  }

  @Override
  public List<BoundRelation> visit(BoundOperator.Distinct node) {
    return List.of(node.input());
  }

  @Override
  public List<BoundRelation> visit(BoundOperator.Order node) {
    return List.of(node.input());
  }

  @Override
  public List<BoundRelation> visit(BoundOperator.Rank node) {
    return List.of(node.input());
  }

  @Override
  public List<BoundRelation> visit(BoundOperator.Stream node) {
    return List.of(node.input());
  }

  @Override
  public List<BoundRelation> visit(BoundOperator.Limit node) {
    return List.of(node.input());
  }
}
