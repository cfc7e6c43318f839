package dev.duroc.sql.validate;

import dev.duroc.diagnostic.Diagnostic;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.validate.SqlValidatorCatalogReader;

/** The validator's view of the relations that one query can refer to. */
public interface RelationResolver extends SqlValidatorCatalogReader {
  /** The error for a name that is not a table, view or alias. */
  Diagnostic unknown(String name);

  /** The row type of each relation that has been resolved so far, by name. */
  Map<String, RelDataType> resolvedRowTypes();

  /** The primary key of a table that has been resolved. A view or an alias has none. */
  List<String> primaryKey(List<String> qualifiedName);

  /** The name of the schema in which a new table is created, if there is one. */
  Optional<String> currentSchema();

  RelDataTypeFactory getTypeFactory();
}
