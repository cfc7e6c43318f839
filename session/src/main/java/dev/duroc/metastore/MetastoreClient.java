package dev.duroc.metastore;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import com.google.common.net.HostAndPort;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.diagnostic.Cancellation;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hive.metastore.api.ClientCapabilities;
import org.apache.hadoop.hive.metastore.api.ClientCapability;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransportException;
import org.jspecify.annotations.Nullable;

/** A connection to a metastore, which is opened when it is first needed. Thread-safe. */
final class MetastoreClient implements AutoCloseable {
  private static final int CONNECT_MILLIS = 10_000;
  private static final int ANSWER_MILLIS = 600_000;

  /** Hive's own client asks for this many partitions at a time. */
  private static final int PARTITION_BATCH = 300;

  interface Call<T> {
    T on(ThriftHiveMetastore.Iface server) throws TException;
  }

  interface Change {
    void on(ThriftHiveMetastore.Iface server) throws TException;
  }

  private final MetastoreAddress address;
  private volatile @Nullable TSocket socket;

  MetastoreClient(MetastoreAddress address) {
    this.address = address;
  }

  Optional<Table> table(String database, String name) {
    GetTableRequest request = new GetTableRequest(database, name);
    // Without this, the server would not even describe some of the tables that Duroc refuses.
    request.setCapabilities(new ClientCapabilities(List.of(ClientCapability.INSERT_ONLY_TABLES)));
    return read(
        server -> {
          try {
            return Optional.of(server.get_table_req(request).getTable());
          } catch (NoSuchObjectException e) {
            return Optional.empty();
          }
        });
  }

  List<String> partitionNames(Table table) {
    return read(
        server -> server.get_partition_names(table.getDbName(), table.getTableName(), (short) -1));
  }

  /** The partitions of those names that exist. */
  List<Partition> partitions(Table table, List<String> names) {
    List<Partition> found = new ArrayList<>();
    for (List<String> batch : Lists.partition(names, PARTITION_BATCH)) {
      Cancellation.check();
      found.addAll(
          read(
              server ->
                  server.get_partitions_by_names(table.getDbName(), table.getTableName(), batch)));
    }
    return found;
  }

  /** Makes a call that changes nothing, and so is repeated if the connection has been dropped. */
  synchronized <T> T read(Call<T> call) {
    try {
      boolean wasOpen = socket != null;
      try {
        return attempt(call);
      } catch (TTransportException e) {
        if (!wasOpen) {
          throw e;
        }
        return attempt(call);
      }
    } catch (TException e) {
      throw failure(e);
    }
  }

  synchronized void change(Change change) {
    try {
      attempt(
          server -> {
            change.on(server);
            return true;
          });
    } catch (TException e) {
      throw failure(e);
    }
  }

  /** May be called during a call, which then fails. */
  @Override
  public void close() {
    TSocket open = socket;
    socket = null;
    if (open != null) {
      open.close();
    }
  }

  @CanIgnoreReturnValue
  private <T> T attempt(Call<T> call) throws TException {
    try {
      TSocket open = socket;
      return call.on(
          new ThriftHiveMetastore.Client(new TBinaryProtocol(open == null ? connect() : open)));
    } catch (TTransportException e) {
      close();
      throw e;
    }
  }

  private TSocket connect() throws TException {
    if (!address.unsupportedOptions().isEmpty()) {
      throw Diagnostic.unsupported("a metastore with `" + address.unsupportedOptions().get(0) + "`")
          .fix("run with `--metastore ''`, and read its tables' folders by their paths")
          .toException();
    }
    TTransportException last = null;
    for (URI server : address.servers()) {
      HostAndPort place = HostAndPort.fromString(server.getAuthority());
      TSocket opened =
          new TSocket(
              new TConfiguration(),
              place.getHost(),
              place.getPort(),
              ANSWER_MILLIS,
              CONNECT_MILLIS);
      try {
        opened.open();
      } catch (TTransportException e) {
        last = e;
        continue;
      }
      socket = opened;
      // The server then creates folders as this user. Anything else at that port fails here.
      opened.setSocketTimeout(CONNECT_MILLIS);
      new ThriftHiveMetastore.Client(new TBinaryProtocol(opened))
          .set_ugi(System.getProperty("user.name"), List.of());
      opened.setSocketTimeout(ANSWER_MILLIS);
      return opened;
    }
    throw requireNonNull(last);
  }

  private DurocException failure(TException cause) {
    String reason = String.valueOf(Throwables.getRootCause(cause).getMessage());
    return (cause instanceof TTransportException
            ? Diagnostic.error(ErrorCode.IO, "the metastore at " + address + " does not answer")
                .because(reason)
                .fix(
                    "check that it is running, and needs no Kerberos; `--metastore ''` runs without one")
            : Diagnostic.error(ErrorCode.COMMAND_FAILED, "the metastore refused this")
                .because(Ascii.truncate(reason.lines().findFirst().orElse(""), 300, "...")))
        .toException();
  }
}
