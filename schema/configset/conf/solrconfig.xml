<?xml version="1.0" encoding="UTF-8"?>
<config>
  <luceneMatchVersion>9.0</luceneMatchVersion>
  <dataDir>${solr.data.dir:}</dataDir>
  <directoryFactory name="DirectoryFactory" class="solr.NRTCachingDirectoryFactory"/>
  <codecFactory class="solr.SchemaCodecFactory"/>

  <updateHandler class="solr.DirectUpdateHandler2">
    <updateLog/>
    <!-- Bounds the update log. The indexer says when changes become visible. -->
    <autoCommit>
      <maxTime>${solr.autoCommit.maxTime:60000}</maxTime>
      <openSearcher>false</openSearcher>
    </autoCommit>
  </updateHandler>

  <query>
    <maxBooleanClauses>${solr.max.booleanClauses:1024}</maxBooleanClauses>
    <!-- One entry per active user, of up to one bit per document. -->
    <filterCache maxRamMB="${trimgate.filterCache.maxRamMB:128}" autowarmCount="0"/>
    <queryResultCache size="512" autowarmCount="0"/>
    <documentCache size="512"/>
    <enableLazyFieldLoading>true</enableLazyFieldLoading>
    <queryResultWindowSize>20</queryResultWindowSize>
    <queryResultMaxDocsCached>200</queryResultMaxDocsCached>
  </query>

  <requestDispatcher>
    <httpCaching never304="true"/>
  </requestDispatcher>

  <initParams path="/select,/query">
    <lst name="defaults">
      <str name="defType">edismax</str>
      <str name="qf">name^4 title^3 content</str>
      <!-- Keeps a word that the analyser splits, such as a file's name, one phrase. -->
      <str name="sow">true</str>
      <str name="df">content</str>
      <str name="q.alt">*:*</str>
    </lst>
  </initParams>
  <requestHandler name="/select" class="solr.SearchHandler"/>
  <requestHandler name="/query" class="solr.SearchHandler"/>
  <requestHandler name="/mlt" class="solr.MoreLikeThisHandler">
    <lst name="defaults">
      <str name="df">content</str>
      <str name="mlt.fl">content</str>
    </lst>
  </requestHandler>
</config>
