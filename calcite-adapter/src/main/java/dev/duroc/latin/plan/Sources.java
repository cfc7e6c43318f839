package dev.duroc.latin.plan;

import com.google.common.collect.Lists;
import java.util.List;

/** Lists the inputs of a node. */
final class Sources implements Node.Visitor<List<Relation>> {
  @Override
  public List<Relation> visit(Node.Load node) {
    return List.of();
  }

  @Override
  public List<Relation> visit(Node.Planned node) {
    return List.of();
  }

  @Override
  public List<Relation> visit(Node.Generate node) {
    return List.of(node.input());
  }

  @Override
  public List<Relation> visit(Node.Filter node) {
    return List.of(node.input());
  }

  @Override
  public List<Relation> visit(Node.Group node) {
    return Lists.transform(node.inputs(), Node.Keyed::input);
  }

  @Override
  public List<Relation> visit(Node.Join node) {
    return Lists.transform(node.inputs(), Node.Keyed::input);
  }

  @Override
  public List<Relation> visit(Node.Union node) {
    return node.inputs();
  }

  @Override
  public List<Relation> visit(Node.Distinct node) {
    return List.of(node.input());
  }

  @Override
  public List<Relation> visit(Node.Order node) {
    return List.of(node.input());
  }

  @Override
  public List<Relation> visit(Node.Rank node) {
    return List.of(node.input());
  }

  @Override
  public List<Relation> visit(Node.Stream node) {
    return List.of(node.input());
  }

  @Override
  public List<Relation> visit(Node.Limit node) {
    return List.of(node.input());
  }
}
