<!-- The fields that the indexer fills, in the types of Solr's default schema. -->
<field name="source" type="string" stored="true" multiValued="false"/>
<field name="record_id" type="string" stored="true" multiValued="false"/>
<field name="url" type="string" stored="true" multiValued="false"/>
<field name="path" type="string" stored="true" multiValued="false"/>
<field name="folder" type="string" stored="true" multiValued="false"/>
<field name="name" type="text_general" stored="true" multiValued="false"/>
<field name="extension" type="string" stored="true" multiValued="false"/>
<field name="content_type" type="string" stored="true" multiValued="false"/>
<field name="size" type="plong" stored="true" multiValued="false"/>
<field name="modified" type="pdate" stored="true" multiValued="false"/>
<field name="title" type="text_general" stored="true" multiValued="false"/>
<field name="author" type="string" stored="true" multiValued="false"/>
<field name="content" type="text_general" stored="true" multiValued="false"/>
