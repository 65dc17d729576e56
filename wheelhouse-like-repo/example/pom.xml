<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.hpcsite</groupId>
    <artifactId>hpc-member-parent</artifactId>
    <version>1</version>
    <relativePath/>
  </parent>

  <groupId>org.example</groupId>
  <artifactId>percola-example</artifactId>
  <version>1.0</version>
  <description>Solves a lattice of spheres. Build it with: mvn -o -s ROOT/settings.xml package</description>

  <dependencyManagement>
    <dependencies>
      <!-- The store's settings.xml sets percola.version: the loaded tree's, or else its default. -->
      <dependency>
        <groupId>org.hpcsite</groupId>
        <artifactId>percola-bom</artifactId>
        <version>${percola.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.hpcsite</groupId>
      <artifactId>percola</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>${project.artifactId}</finalName>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
        <filtering>true</filtering>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifest>
              <mainClass>org.example.Main</mainClass>
            </manifest>
            <manifestEntries>
              <!-- Java 24 and later warn of native libraries without it. -->
              <Enable-Native-Access>ALL-UNNAMED</Enable-Native-Access>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
