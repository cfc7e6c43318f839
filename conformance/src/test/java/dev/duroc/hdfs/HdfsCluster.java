package dev.duroc.hdfs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import dev.duroc.cli.Outcome;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.MiniDFSNNTopology;
import org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider;

/** A real HDFS in this JVM, with three DataNodes and small blocks, and a client's files for it. */
public record HdfsCluster(MiniDFSCluster nodes, Path folder) implements AutoCloseable {
  static final int BLOCK_BYTES = 64 << 10;

  /** By default, closing a file sleeps 400 ms if the NameNode has yet to hear of its last block. */
  private static final ImmutableMap<String, String> PROMPT_CLOSE =
      ImmutableMap.of(
          "dfs.client.block.write.locateFollowingBlock.initial.delay.ms", "1",
          "dfs.client.block.write.locateFollowingBlock.retries", "16");

  public static HdfsCluster withOneNameNode(Path folder) throws IOException {
    HdfsCluster cluster = new HdfsCluster(builder(folder).build(), folder);
    configure(folder, Map.of("fs.defaultFS", cluster.nodes.getURI().toString()));
    return cluster;
  }

  /** The smallest cluster, for a test that writes very many files. */
  public static HdfsCluster withOneDataNode(Path folder) throws IOException {
    HdfsCluster cluster = new HdfsCluster(builder(folder).numDataNodes(1).build(), folder);
    Map<String, String> site = new HashMap<>(PROMPT_CLOSE);
    site.put("fs.defaultFS", cluster.nodes.getURI().toString());
    site.put("dfs.replication", "1");
    configure(folder, site);
    return cluster;
  }

  /** Two NameNodes, the first of them active, which clients know as {@code hdfs://farm}. */
  static HdfsCluster withNameService(Path folder) throws IOException {
    MiniDFSCluster nodes = builder(folder).nnTopology(MiniDFSNNTopology.simpleHATopology()).build();
    nodes.transitionToActive(0);
    configure(folder, nameService(nodes.getNameNodePort(0), nodes.getNameNodePort(1)));
    return new HdfsCluster(nodes, folder);
  }

  static Map<String, String> nameService(int firstPort, int secondPort) {
    return Map.of(
        "fs.defaultFS",
        "hdfs://farm",
        "dfs.nameservices",
        "farm",
        "dfs.ha.namenodes.farm",
        "east,west",
        "dfs.namenode.rpc-address.farm.east",
        "127.0.0.1:" + firstPort,
        "dfs.namenode.rpc-address.farm.west",
        "127.0.0.1:" + secondPort,
        "dfs.client.failover.proxy.provider.farm",
        ConfiguredFailoverProxyProvider.class.getName());
  }

  private static MiniDFSCluster.Builder builder(Path folder) {
    Configuration configuration = new Configuration();
    configuration.setLong("fs.trash.interval", 60);
    configuration.setInt("dfs.namenode.fs-limits.min-block-size", BLOCK_BYTES);
    configuration.setInt("dfs.blocksize", BLOCK_BYTES);
    PROMPT_CLOSE.forEach(configuration::set);
    return new MiniDFSCluster.Builder(configuration, folder.resolve("nodes").toFile())
        .numDataNodes(3);
  }

  static void configure(Path folder, Map<String, String> properties) throws IOException {
    Configuration site = new Configuration(false);
    properties.forEach(site::set);
    try (OutputStream file = Files.newOutputStream(folder.resolve("core-site.xml"))) {
      site.writeXml(file);
    }
  }

  /** Runs the command on a machine whose HADOOP_CONF_DIR names this cluster. */
  Outcome duroc(String... arguments) {
    return Outcome.withEnvironment(Map.of("HADOOP_CONF_DIR", folder.toString()), folder, arguments);
  }

  public FileSystem files() throws IOException {
    return nodes.getFileSystem(nodes.getNameNode(0).isActiveState() ? 0 : 1);
  }

  Stream<String> names(String directory) throws IOException {
    return Stream.of(files().listStatus(path(directory))).map(file -> file.getPath().getName());
  }

  void write(String path, String text) throws IOException {
    write(path, text.getBytes(UTF_8));
  }

  public void write(String path, byte[] bytes) throws IOException {
    try (OutputStream file = files().create(path(path))) {
      file.write(bytes);
    }
  }

  public static org.apache.hadoop.fs.Path path(String path) {
    return new org.apache.hadoop.fs.Path(path);
  }

  @Override
  public void close() {
    nodes.shutdown();
  }
}
