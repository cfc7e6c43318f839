package dev.duroc.algebra;

import org.apache.calcite.rel.type.RelDataTypeSystemImpl;

/** Calcite's type system, with PostgreSQL's answer wherever the two differ. */
public final class DurocTypeSystem extends RelDataTypeSystemImpl {
  public static final DurocTypeSystem INSTANCE = new DurocTypeSystem();

  private DurocTypeSystem() {}

  @Override
  public boolean shouldConvertRaggedUnionTypesToVarying() {
    return true;
  }
}
