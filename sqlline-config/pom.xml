<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.duroc</groupId>
    <artifactId>duroc</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>sqlline-config</artifactId>
  <description>The command line, the shell and the distribution.</description>

  <dependencies>
    <dependency>
      <groupId>dev.duroc</groupId>
      <artifactId>jdbc-driver</artifactId>
    </dependency>
    <dependency>
      <groupId>sqlline</groupId>
      <artifactId>sqlline</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.python</groupId>
      <artifactId>jython-standalone</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <properties>
    <distribution.format>tar.gz</distribution.format>
  </properties>

  <build>
    <plugins>
      <!-- Java does not archive the classes of signed jars, so Janino's are packed again. -->
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <configuration>
          <appendAssemblyId>false</appendAssemblyId>
          <attach>false</attach>
          <tarLongFileMode>posix</tarLongFileMode>
        </configuration>
        <executions>
          <execution>
            <id>janino</id>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <finalName>janino-unsigned</finalName>
              <descriptors>
                <descriptor>src/main/assembly/janino.xml</descriptor>
              </descriptors>
            </configuration>
          </execution>
          <execution>
            <id>distribution</id>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <finalName>duroc-${project.version}</finalName>
              <formats>
                <format>${distribution.format}</format>
              </formats>
              <descriptors>
                <descriptor>src/main/assembly/distribution.xml</descriptor>
              </descriptors>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- bin/duroc builds with -Dquick, and runs the distribution without packing it. -->
    <profile>
      <id>unpacked</id>
      <activation>
        <property>
          <name>quick</name>
        </property>
      </activation>
      <properties>
        <distribution.format>dir</distribution.format>
      </properties>
    </profile>
  </profiles>
</project>
