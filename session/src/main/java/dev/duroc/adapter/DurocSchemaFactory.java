package dev.duroc.adapter;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.session.Session;
import dev.duroc.session.result.TableInfo;
import dev.duroc.session.workspace.HostProcess;
import dev.duroc.session.workspace.SessionOptions;
import dev.duroc.session.workspace.TrustLevel;
import java.io.File;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.calcite.model.ModelHandler;
import org.apache.calcite.schema.Schema;
import org.apache.calcite.schema.SchemaFactory;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.impl.AbstractSchema;

/**
 * Mounts the tables and views of a data directory, read-only and confined to it. In a model:
 *
 * <pre>{@code
 * {"name": "farm", "type": "custom", "factory": "dev.duroc.adapter.DurocSchemaFactory",
 *  "operand": {"directory": "farm"}}
 * }</pre>
 *
 * A relative directory starts from the model's own.
 */
public final class DurocSchemaFactory implements SchemaFactory {
  @Override
  public Schema create(SchemaPlus parent, String name, Map<String, Object> operand) {
    if (!(operand.get("directory") instanceof String directory)) {
      throw Diagnostic.error(
              ErrorCode.UNDEFINED_PARAMETER, "the schema `" + name + "` names no directory")
          .fix("give it `\"operand\": {\"directory\": \"DIR\"}`")
          .toException();
    }
    File base =
        operand.get(ModelHandler.ExtraOperand.BASE_DIRECTORY.camelName) instanceof File folder
            ? folder
            : new File("");
    HostProcess host =
        new HostProcess(
            base.toPath().toAbsolutePath(), System.getenv(), OutputStream.nullOutputStream());
    // Calcite never closes a schema. Between scans, a read-only session holds no thread or file.
    Session session = Session.open(SessionOptions.of(host, directory, TrustLevel.READ_ONLY));
    return new AbstractSchema() {
      @Override
      protected Map<String, org.apache.calcite.schema.Table> getTableMap() {
        Map<String, org.apache.calcite.schema.Table> tables = new LinkedHashMap<>();
        session.tables().stream()
            .filter(TableInfo::isInDefaultSchema)
            .forEach(tableInfo -> tables.put(tableInfo.name(), new DurocTable(session, tableInfo)));
        return tables;
      }
    };
  }
}
