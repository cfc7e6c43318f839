package dev.duroc.hdfs;

import java.io.File;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.kerby.kerberos.kerb.client.KrbClient;
import org.apache.kerby.kerberos.kerb.server.SimpleKdcServer;
import org.apache.kerby.util.NetworkUtil;

/**
 * Runs a KDC and an HDFS that asks for Kerberos. It leaves in a folder all that the user {@code
 * farmer} needs, prints a line, and stops when its input ends.
 */
final class SecureCluster {
  private SecureCluster() {}

  public static void main(String[] arguments) throws Exception {
    // The servers' threads would keep a JVM alive that has failed to start them all.
    Thread.currentThread()
        .setUncaughtExceptionHandler(
            (thread, failure) -> {
              failure.printStackTrace();
              System.exit(1);
            });
    Path folder = Path.of(arguments[0]);
    File serverKeys = folder.resolve("hdfs.keytab").toFile();
    File userKeys = folder.resolve("farmer.keytab").toFile();
    SimpleKdcServer kdc = new SimpleKdcServer();
    kdc.setWorkDir(folder.toFile());
    kdc.setKdcHost("localhost");
    kdc.setAllowUdp(false);
    kdc.setKdcTcpPort(NetworkUtil.getServerPort());
    kdc.init();
    kdc.start();
    kdc.createPrincipals("hdfs/localhost", "farmer");
    kdc.exportPrincipal("hdfs/localhost@EXAMPLE.COM", serverKeys);
    kdc.exportPrincipal("farmer@EXAMPLE.COM", userKeys);
    KrbClient kinit = kdc.getKrbClient();
    kinit.storeTicket(
        kinit.requestTgt("farmer@EXAMPLE.COM", userKeys), folder.resolve("tickets").toFile());

    Map<String, String> site = new HashMap<>();
    site.put("hadoop.security.authentication", "kerberos");
    site.put("dfs.data.transfer.protection", "authentication");
    site.put("dfs.block.access.token.enable", "true");
    site.put("ignore.secure.ports.for.testing", "true");
    for (String role : new String[] {"namenode", "datanode", "web.authentication"}) {
      site.put("dfs." + role + ".kerberos.principal", "hdfs/localhost@EXAMPLE.COM");
      site.put("dfs." + role + ".keytab.file", serverKeys.getPath());
    }
    Configuration configuration = new Configuration();
    site.forEach(configuration::set);
    UserGroupInformation.setConfiguration(configuration);
    MiniDFSCluster nodes =
        new MiniDFSCluster.Builder(configuration, folder.resolve("nodes").toFile()).build();
    nodes.getFileSystem().mkdirs(HdfsCluster.path("/user/farmer"));
    nodes.getFileSystem().setOwner(HdfsCluster.path("/user/farmer"), "farmer", null);
    site.put("fs.defaultFS", nodes.getURI().toString());
    HdfsCluster.configure(folder, site);
    System.out.println("ready");
    System.in.readAllBytes();
    System.exit(0);
  }
}
