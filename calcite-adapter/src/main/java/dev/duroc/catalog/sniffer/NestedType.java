package dev.duroc.catalog.sniffer;

import dev.duroc.algebra.FieldParser;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;

/** A column type that SQL's scalar types cannot express, and the parser of its fields. */
public interface NestedType extends FieldParser {
  SqlTypeName name();

  RelDataType toType(RelDataTypeFactory types);

  @Override
  default String typeName() {
    return name().getName();
  }
}
