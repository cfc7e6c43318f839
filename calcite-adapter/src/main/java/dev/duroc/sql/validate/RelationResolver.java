package dev.duroc.sql.validate;

import dev.duroc.diagnostic.Diagnostic;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.validate.SqlValidatorCatalogReader;

/** What the validator asks about the relations that one query can name. */
public interface RelationResolver extends SqlValidatorCatalogReader {
  /** The error for a name that is no table, view or alias. */
  Diagnostic unknown(String name);

  /** The columns of the relations that have been looked at so far, by their names. */
  Map<String, RelDataType> used();

  /** The primary key of a table that has been looked at. A view or an alias has none. */
  List<String> primaryKey(List<String> qualifiedName);

  RelDataTypeFactory getTypeFactory();
}
