<?xml version="1.0" encoding="UTF-8"?>
<!-- Every field is stored or has docValues, or an update of the tokens alone would lose it. -->
<schema name="trimgate" version="1.6">
  <uniqueKey>id</uniqueKey>

  <fieldType name="string" class="solr.StrField" docValues="true" sortMissingLast="true"/>
  <fieldType name="plong" class="solr.LongPointField" docValues="true"/>
  <fieldType name="pdate" class="solr.DatePointField" docValues="true" sortMissingLast="true"/>
  <fieldType name="text" class="solr.TextField" positionIncrementGap="100">
    <analyzer>
      <tokenizer name="standard"/>
      <filter name="lowercase"/>
    </analyzer>
  </fieldType>

  <field name="id" type="string" required="true"/>
  <field name="_version_" type="plong" indexed="false" stored="false"/>
  <field name="source" type="string"/>
  <field name="url" type="string"/>
  <field name="path" type="string"/>
  <field name="folder" type="string"/>
  <field name="name" type="text"/>
  <field name="extension" type="string"/>
  <field name="content_type" type="string"/>
  <field name="size" type="plong"/>
  <field name="modified" type="pdate"/>
  <field name="title" type="text"/>
  <field name="author" type="string"/>
  <field name="content" type="text" storeOffsetsWithPositions="true"/>

  <!-- Never give these a default: it would make a document without tokens public. -->
  <dynamicField name="allow_token_*" type="string" indexed="true" stored="false"
                multiValued="true" docValues="true" useDocValuesAsStored="false"/>
  <dynamicField name="deny_token_*" type="string" indexed="true" stored="false"
                multiValued="true" docValues="true" useDocValuesAsStored="false"/>
</schema>
