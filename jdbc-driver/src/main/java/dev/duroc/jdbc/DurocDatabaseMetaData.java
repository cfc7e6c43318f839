package dev.duroc.jdbc;

import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaDatabaseMetaData;

/**
 * The facts about Duroc that Avatica's defaults get wrong. {@link CatalogMeta} lists the tables.
 */
final class DurocDatabaseMetaData extends AvaticaDatabaseMetaData {
  DurocDatabaseMetaData(AvaticaConnection connection) {
    super(connection);
  }

  @Override
  public boolean nullsAreSortedHigh() {
    return true;
  }

  @Override
  public boolean nullsAreSortedAtEnd() {
    return false;
  }

  @Override
  public boolean usesLocalFiles() {
    return true;
  }

  @Override
  public boolean supportsMultipleResultSets() {
    return true;
  }
}
