"""data-config.xml files, run against real databases."""

import functools
import json

import pytest
import requests

from lab.databases import PASSWORD, SERVERS
from lab.deployment import Deployment
from lab.documents.modern import docx
from lab.imports import Import, data_source
from lab.process import wait_until
from lab.relay import Relay

on_each = pytest.mark.parametrize("kind", SERVERS)
on_servers = pytest.mark.parametrize("kind", ["mariadb", "postgresql"])
LONG_AGO = "'2001-01-01 00:00:00'"
SINCE = "changed &gt; '${dataimporter.last_index_time}'"


@pytest.fixture(scope="module")
def servers():
    started = []

    @functools.cache
    def server(kind):
        started.append(SERVERS[kind]())
        return started[-1]

    yield server
    for one in started:
        one.stop()


@pytest.fixture(scope="module")
def collection(solr):
    solr.create_collection("sql")
    yield "sql"
    solr.drop_collection("sql")


@pytest.fixture
def kind():
    return "sqlite"


@pytest.fixture
def db(servers, kind, name):
    return servers(kind).create(name)


@pytest.fixture
def source(solr, collection, db, name):
    deployment = Deployment(solr, collection)
    yield Import(deployment, name, db)
    deployment.close()


def add_items(db, count):
    db.execute(f"""
        CREATE TABLE item (id integer PRIMARY KEY, name varchar(99), changed timestamp,
                           live integer DEFAULT 1);
        CREATE TABLE gone (id integer, changed timestamp);
        INSERT INTO item (id, name, changed) SELECT seq, 'old', {LONG_AGO} FROM {db.numbers(count)};
    """)


def rename(db, name, where):
    db.execute(f"UPDATE item SET name = '{name}', changed = CURRENT_TIMESTAMP WHERE {where}")


ITEMS = f"""<entity name="item" pk="id" query="select id, name from item where live = 1"
    deltaQuery="select id from item where {SINCE}"
    deletedPkQuery="select id from gone where {SINCE}"/>"""


@on_each
def test_a_file_with_nested_and_cached_entities_runs_as_it_is(source, db, servers, name):
    db.execute("""
        CREATE TABLE item (id integer, NAME varchar(99), maker varchar(99), price decimal(9,2),
                           source varchar(9), allow_token_compiled varchar(9), unknown integer);
        CREATE TABLE feature (item_id integer, description varchar(99));
        CREATE TABLE item_category (item_id integer, category_id integer);
        CREATE TABLE category (id integer, description varchar(99));
        CREATE TABLE acl (item_id integer, who varchar(99));
        INSERT INTO item VALUES (1, 'Größe 😀', 'O''Neil', 1.5, 'x', 'x', 0),
                                (2, NULL, 'x'' OR ''1''=''1', NULL, 'x', 'x', 0);
        INSERT INTO feature VALUES (1, 'b'), (1, 'a'), (2, 'c');
        INSERT INTO item_category VALUES (1, 7), (1, 8);
        INSERT INTO category VALUES (7, 'seven'), (8, 'eight');
        INSERT INTO acl VALUES (1, 'ann'), (1, 'bob'), (2, 'bob');
    """)
    other = servers("sqlite").create(f"{name}makers")
    other.execute("""CREATE TABLE maker (name text, city text);
                     INSERT INTO maker VALUES ('O''Neil', 'Cork'), ('x', 'Nowhere');""")
    source.configure(
        """<entity name="item" dataSource="shop" query="select * from item;">
             <field column="PRICE" name="price_d"/>
             <entity name="f" query="select description from feature
                                     where item_id='${item.ID}' order by 1">
               <field name="features_ss" column="DESCRIPTION"/>
             </entity>
             <entity name="ic" query="select CATEGORY_ID from item_category
                                      where item_id=${item.id} order by 1">
               <entity name="c" processor="CachedSqlEntityProcessor" query="select * from category"
                       where="id=ic.CATEGORY_ID">
                 <field column="description" name="cat_ss"/>
               </entity>
             </entity>
             <entity name="m" dataSource="makers"
                     query="select city as city_s from maker where name like '%${item.maker}%'"/>
             <entity name="acl" query="select item_id, who from acl"
                     cacheImpl="SortedMapBackedCache" cacheKey="ITEM_ID" cacheLookup="item.id">
               <field column="who" name="allow_token_document"/>
             </entity>
           </entity>""",
        data_source(db, "shop") + data_source(other, "makers"),
    )
    assert source.full() == {"examined": 2, "added": 2}
    assert source.records() == {
        "1": {
            "name": "Größe 😀",
            "price_d": 1.5,
            "features_ss": ["a", "b"],
            "cat_ss": ["seven", "eight"],
            "city_s": "Cork",
        },
        "2": {"features_ss": ["c"]},
    }
    assert source.values("allow_token_document") == {"1": ["g:ann", "g:bob"], "2": ["g:bob"]}
    assert source.full() == {"examined": 2}


@on_each
def test_variables_work_wherever_a_file_has_them(source, db):
    add_items(db, 5)
    typed = "" if db.kind == "sqlite" else "TIMESTAMP"
    source.configure(
        f"""<entity name="i" query="/* it's ${{not.one}} */ select id, '${{dih.request.tag}}!' as
            tag_s from ${{dih.request.table}} where id in (${{dataimporter.request.ids}})
            and changed &gt; {typed} '${{dih.i.last_index_time}}'
            and changed &lt; '${{dih.functions.formatDate(dih.index_start_time, 'yyyy-MM-dd')}}'
            and name != '${{dih.functions.escapeSql(dih.request.tag)}}'
            and '${{dataimporter.request.clean}}' != 'false' limit ${{most:9}}"/>""",
        public="yes",
        dih_parameters=r"table=item, ids='2' '4', tag=it's \ ?",
    )
    source.full()
    assert source.values("tag_s") == {"2": r"it's \ ?!", "4": r"it's \ ?!"}


def test_the_transformers(source, db):
    db.execute("""CREATE TABLE t (id, tags, who, day, page); INSERT INTO t VALUES (1, 'a|b||c',
        'Mr Jo Doe', '31/Jan/2020 03:04 PM +0100',
        '<p title=">">R&amp;<b>D</b></p><script>x<y</script><!-- no --><p>1 < 2&#x21;')""")
    source.configure(
        r"""<entity name="t" query="select * from t" transformer="RegexTransformer,
              TemplateTransformer, DateFormatTransformer,
              org.apache.solr.handler.dataimport.HTMLStripTransformer">
          <field column="id" template="t-${t.id}"/>
          <field column="tags_ss" sourceColName="tags" splitBy="\|"/>
          <field column="first_s" sourceColName="who" regex="Mr (\w+)"/>
          <field column="none_s" sourceColName="who" regex="Mrs (\w+)"/>
          <field column="who" regex="Mr (\w+) (\w+)" groupNames="given_s,family_s"/>
          <field column="turned_s" sourceColName="who" regex="(\w+) (\w+)$" replaceWith="$2,\$$1"/>
          <field column="unset_s" template="x${t.none_s}"/>
          <field column="day" name="modified" dateTimeFormat="dd/MMM/yyyy hh:mm a Z"/>
          <field column="page" name="content" stripHTML="true"/>
        </entity>""",
        public="yes",
    )
    source.full()
    assert source.records() == {
        "t-1": {
            "tags_ss": ["a", "b", "c"],
            "first_s": "Jo",
            "given_s": "Jo",
            "family_s": "Doe",
            "turned_s": "Mr Doe,$Jo",
            "modified": "2020-01-31T14:04:00Z",
            "content": "R&D\n1 < 2!",
        }
    }


@pytest.mark.parametrize("kind", ["mariadb"])
def test_values_of_mariadb_follow_the_fields_types(source, db):
    db.execute("""CREATE TABLE t (id binary(2), day date, at datetime(3), flag tinyint(1),
                                  one bit(1), big bigint unsigned, whole decimal(5,2), f double);
        INSERT INTO t VALUES (x'ff00', '0000-00-00', '0000-00-00', 0, 0, 1, NULL, NULL),
            (x'ff01', '2020-01-31', '2020-01-31 12:00:00.25', 2, 1, 18446744073709551615, 12,
             0.1234567890123)""")
    db.url += "?useSSL=false&zeroDateTimeBehavior=convertToNull&serverTimezone=Europe/Berlin"
    source.configure(
        """<entity name="t" query="select id, day day_dt, day day_s, at at_dt, flag flag_b,
             flag flag_i, one one_b, big big_s, whole whole_i, f f_d from t">
             <entity name="again" query="select flag again_i from t where id = '${t.id}'"/>
           </entity>""",
        public="yes",
    )
    source.full()
    assert source.records() == {
        "ff00": {"flag_b": False, "flag_i": 0, "one_b": False, "big_s": "1", "again_i": 0},
        "ff01": {
            "day_dt": "2020-01-30T23:00:00Z",
            "day_s": "2020-01-31",
            "at_dt": "2020-01-31T11:00:00.250Z",
            "flag_b": True,
            "flag_i": 2,
            "one_b": True,
            "big_s": "18446744073709551615",
            "whole_i": 12,
            "f_d": 0.1234567890123,
            "again_i": 2,
        },
    }


@pytest.mark.parametrize("kind", ["postgresql"])
def test_values_of_postgresql_follow_the_fields_types(source, db, name):
    db.execute(f"ALTER DATABASE {name} SET timezone = 'Asia/Tokyo'")
    source.configure(
        """<entity name="t" query="select 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'::uuid id,
             true yes_b, false no_s, true yes_i, '2020-01-31 12:00+02'::timestamptz at_dt,
             E'a\\nb' lines_s">
             <entity name="u" query="select 1 found_i where ${t.yes_b}::boolean = true
                  and '${t.id}' = 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'::uuid"/>
           </entity>""",
        public="yes",
    )
    source.full()
    assert list(source.records().values()) == [
        {
            "yes_b": True,
            "no_s": "false",
            "yes_i": 1,
            "at_dt": "2020-01-31T10:00:00Z",
            "lines_s": "a\nb",
            "found_i": 1,
        }
    ]


@on_each
def test_text_comes_from_blobs_and_long_columns(source, db):
    blob = {"mariadb": "longblob", "postgresql": "bytea", "sqlite": "blob"}[db.kind]
    words = " ".join(f"wört{number}" for number in range(4000))
    db.execute(f"""CREATE TABLE t (id integer, file {blob}, long_t text); INSERT INTO t VALUES
        (1, {db.bytes(docx("inside", title="Plan", author="Ann"))}, ''),
        (2, {db.bytes(words.encode())}, '{words}'), (3, NULL, NULL)""")
    source.configure(
        """<entity name="t" query="select * from t">
             <entity name="tika" processor="TikaEntityProcessor" dataSource="stream" url="file"
                     dataField="t.FILE" format="text">
               <field column="text" name="content"/>
               <field column="Author" name="author" meta="true"/>
               <field column="title" meta="true"/>
             </entity>
           </entity>""",
        '<dataSource name="stream" type="FieldStreamDataSource"/>' + data_source(db, "db"),
        public="yes",
    )
    source.full()
    found = source.records()
    assert found["1"].pop("content").strip() == "inside"
    assert found["1"] == {"title": "Plan", "author": "Ann", "long_t": ""}
    assert found["2"]["content"].strip() == found["2"]["long_t"] == words
    assert found["3"] == {}


@on_each
def test_a_delta_follows_changes_and_deletions(source, db):
    add_items(db, 10)
    source.configure(ITEMS, public="yes")
    source.full()
    db.execute("""UPDATE item SET name = 'unannounced' WHERE id = 1;
        DELETE FROM item WHERE id = 3; UPDATE item SET live = 0 WHERE id IN (4, 5);
        INSERT INTO gone VALUES (3, CURRENT_TIMESTAMP), (4, CURRENT_TIMESTAMP),
                                (6, CURRENT_TIMESTAMP), (99, CURRENT_TIMESTAMP);
        INSERT INTO item VALUES (11, 'new', CURRENT_TIMESTAMP, 1)""")
    # 4 is deleted softly, 5 has only left the query, and 6 was deleted but is back.
    rename(db, "new", "id IN (2, 4, 5, 6)")
    expected = dict.fromkeys(["1", "7", "8", "9", "10"], "old")
    expected |= dict.fromkeys(["2", "6", "11"], "new")
    assert source.delta() == {"examined": 3, "added": 1, "changed": 2, "deleted": 3}
    assert source.values("name") == expected
    assert source.delta() == {"examined": 3}
    assert source.values("name") == expected


@on_each
def test_a_change_in_a_nested_table_reaches_its_parent(source, db):
    add_items(db, 4)
    db.execute(f"""CREATE TABLE acl (item_id integer, who varchar(9), changed timestamp);
                   INSERT INTO acl SELECT id, 'ann', {LONG_AGO} FROM item""")
    source.configure(f"""
        <entity name="item" pk="ID" transformer="TemplateTransformer" query="select * from item"
                deltaImportQuery="select * from item where ID='${{dih.delta.ID}}'"
                deletedPkQuery="select id from gone where {SINCE}">
          <field column="key" name="id" template="item-${{item.id}}"/>
          <entity name="acl" pk="item_id"
                  query="select who as ALLOW_TOKEN_DOCUMENT from acl where item_id=${{item.id}}"
                  deltaQuery="select item_id from acl where {SINCE}"
                  parentDeltaQuery="select id from item where id=${{acl.ITEM_ID}}"/>
        </entity>""")
    source.full()
    db.execute("""UPDATE acl SET who = 'bob', changed = CURRENT_TIMESTAMP WHERE item_id < 3;
                  INSERT INTO gone VALUES (4, CURRENT_TIMESTAMP)""")
    source.delta()
    assert source.values("allow_token_document") == {
        "item-1": ["g:bob"],
        "item-2": ["g:bob"],
        "item-3": ["g:ann"],
    }


@on_servers
def test_a_late_commit_is_found_by_the_databases_own_clock(source, db, name):
    add_items(db, 2)
    zone = "SET time_zone = '-11:00';" if db.kind == "mariadb" else ""
    if zone:
        db.url += "?sessionVariables=time_zone='-11:00'"
    else:
        db.execute(f"ALTER DATABASE {name} SET timezone = 'Pacific/Pago_Pago'")
    source.configure(ITEMS, public="yes")
    late = "UPDATE item SET name = 'late', changed = NOW() - INTERVAL '10' MINUTE WHERE id = 1"
    with db.transaction(zone + late):
        source.full()
    source.delta()
    assert source.values("name") == {"1": "late", "2": "old"}


@on_servers
def test_an_open_transaction_holds_the_clock_back_past_the_overlap(source, db):
    add_items(db, 1)
    mariadb = db.kind == "mariadb"
    db.execute("GRANT PROCESS ON *.* TO reader" if mariadb else "GRANT pg_read_all_stats TO reader")
    source.configure(ITEMS, public="yes", delta_overlap="2s")
    now = "SELECT UNIX_TIMESTAMP()" if mariadb else "SELECT extract(epoch from now())"
    with db.transaction("UPDATE item SET name = 'late', changed = NOW()"):
        start = float(db.execute(now))
        wait_until(lambda: float(db.execute(now)) > start + 3, "the overlap to pass")
        source.full()
    source.delta()
    assert source.values("name") == {"1": "late"}


@on_each
def test_rows_stream_in_constant_memory(source, db):
    wide = "hex(zeroblob(2000))" if db.kind == "sqlite" else "repeat('x', 4000)"
    db.execute(f"""CREATE TABLE t (seq integer PRIMARY KEY);
                   INSERT INTO t SELECT seq FROM {db.numbers(30000)}""")
    peaks = []
    for rows in (10, 30000):
        source.configure(
            f"""<entity name="t" query="select 1 as id">
                  <entity name="all" cacheKey="seq" cacheLookup="t.id" query="select seq, {wide}
                      as unused from t where seq &lt;= ${{dih.request.rows}}"/>
                </entity>""",
            public="yes",
            dih_parameters=f"rows={rows}",
        )
        peaks.append(source.peak_memory())
    assert peaks[1] - peaks[0] < 60_000, "120 MB of rows"


@pytest.mark.parametrize("kind", ["mariadb"])
def test_reading_in_ranges_loses_no_row(source, db):
    db.execute("""CREATE TABLE t AS SELECT seq, IF(seq % 50 = 0, NULL, CONCAT(IF(seq % 2, 'k', 'K'),
                  seq DIV 2)) AS id FROM seq_1_to_2500""")
    source.configure('<entity name="t" query="select id from t"/>', public="yes")
    source.full()
    assert set(source.records()) == set(db.execute("SELECT id FROM t WHERE id != ''").split())
    assert "it has no id" in source.log

    source.configure('<entity name="t" query="select id, seq, seq from t"/>')
    assert source.full() == {"examined": 2450}


@on_servers
def test_a_failed_import_leaves_the_old_documents(source, db):
    add_items(db, 4)
    source.configure(ITEMS, public="yes")
    source.full()
    before = source.records()
    db.execute("DELETE FROM item WHERE id = 4")
    source.configure("""<entity name="item" onError="skip"
        query="select id, name, (select 1 from item b where b.id &lt; item.id) x from item"/>""")
    source.full(status=1)
    assert "entity item" in source.log

    source.configure(ITEMS, password_file=source.deployment.write_secret("wrong", "secret-one"))
    source.full(status=1)
    assert "connecting to" in source.log and "secret-one" not in source.log
    assert source.records() == before

    source.deployment.write_secret("wrong", PASSWORD)
    assert source.full()["deleted"] == 1


@pytest.mark.parametrize("kind", ["mariadb"])
def test_a_hung_server_costs_a_timeout(source, db, servers):
    relay = Relay(("127.0.0.1", servers("mariadb").port))
    db.url = db.url.replace(str(relay.target[1]), str(relay.port))
    source.configure(ITEMS, public="yes", query_timeout="1s")
    with relay.held():
        source.full(status=1)
    assert "no answer within query_timeout" in source.log


def test_clean_touches_one_source_and_holds_a_large_loss(source, db, name):
    add_items(db, 4)
    other = Import(source.deployment, f"{name}-b", db, public="yes")
    for each in source, other:
        each.configure(ITEMS, public="yes")
    source.deployment.crawl()
    db.execute("DELETE FROM item WHERE id = 1")
    assert source.full()["deleted"] == 1
    db.execute("DELETE FROM item")
    assert source.full(status=1) == {"held": 3}
    assert source.records() == {}
    assert set(other.records()) == {"1", "2", "3", "4"}


@pytest.mark.parametrize("kind", ["postgresql"])
@pytest.mark.parametrize(
    ("on_error", "column", "status", "visible"),
    [
        ("abort", "n_i", 1, {"1"}),
        ("skip", "n_i", 1, {"1", "3"}),
        ("continue", "n_i", 0, {"1", "2", "3"}),
        ("continue", "deny_token_document", 1, {"1", "3"}),
    ],
)
def test_on_error_never_drops_a_deny(source, on_error, column, status, visible):
    source.configure(
        f"""<entity name="t" query="select generate_series(1, 3) as id">
              <entity name="n" onError="{on_error}" query="select 6 / (${{t.id}} - 2) {column}"/>
            </entity>""",
        public="yes",
    )
    source.full(status=status)
    assert set(source.records()) == visible
    assert "division by zero" in (source.log if on_error == "abort" else source.problems()["2"])


@pytest.mark.parametrize(
    ("entity", "public", "message"),
    [
        ('query="select id from item">', None, "does not say who may read it"),
        ('query="select * from item">', None, "does not say who may read it"),
        ('query="select id, name allow_token_document from item">', "yes", "but also a column"),
        ('query="select id, name deny_token_share from item">', "yes", "deny_token_share is not"),
        ('query="select name from item">', "yes", "no column is mapped to id"),
        (
            'query="select * from item"><field column="typo" name="deny_token_document"/>',
            "yes",
            "the column typo",
        ),
        (
            'query="select * from item"><entity query="select ${e.typo}" onError="continue"/>',
            "yes",
            "no column typo",
        ),
    ],
)
def test_a_source_with_unclear_readers_is_refused(source, db, entity, public, message):
    add_items(db, 1)
    source.configure(f'<entity name="e" {entity}</entity>', public=public)
    source.full(status=2)
    assert message in source.log
    assert source.records() == {}


def test_directory_names_decide_who_finds_a_record(deployment, domain, db, name):
    ann, bob, cat = users = [f"{name}{user}" for user in ("ann", "bob", "cat")]
    for user in users:
        domain.add_user(user)
    staff = domain.add_group(f"{name} staff", [ann, bob])
    former = "S-1-5-21-1-2-3-4567"
    domain.add_former_sid(bob, former)
    rows = {
        "name": (f"lab\\{name} STAFF", "", {ann, bob}),
        "sid": (f"{staff}| {cat}@lab.test", bob, {ann, cat}),
        "token": (f"AD:{staff}", "AD:DEAD_AUTHORITY", {ann, bob}),
        "everyone": ("Everyone", former, {ann, cat}),
        "no allow": ("", "", set()),
        "unknown allow": (f"nobody-here|{ann}", "", {ann}),
        "unknown deny": ("Everyone", "nobody-here", set()),
        "builtin deny": ("Everyone", "S-1-5-32-544", set()),
        "domain sid": (staff.rpartition("-")[0], "", set()),
        "marker": ("__nosecurity__", "", set()),
    }
    values = ", ".join(f"('{key}', '{allow}', '{deny}')" for key, (allow, deny, _) in rows.items())
    db.execute(f"CREATE TABLE t (id, a, d); INSERT INTO t VALUES {values}")
    source = Import(deployment, name, db, authority_group=None)
    source.configure(r"""<entity name="t" query="select * from t" transformer="RegexTransformer">
        <field column="a" name="allow_token_document" splitBy="\|"/>
        <field column="d" name="deny_token_document"/></entity>""")
    source.full()
    deployment.serve()
    for user in users:
        found = {document["record_id"] for document in deployment.documents(user)}
        assert found == {key for key, row in rows.items() if user in row[2]}
    assert "nobody-here" in source.problems()["unknown deny"]
    for user, visible in (ann, True), (bob, False):
        explained = deployment.run("indexer", "explain", "--json", user, f"{name}/sid")
        assert json.loads(explained.stdout)["visible"] is visible

    before = source.records()
    deployment.add_domain(domain, url=f"ldaps://{domain.controller.host}:1", timeout="1s")
    source.full(status=1)
    assert "looking up" in source.log
    assert source.records() == before


@pytest.mark.parametrize("kind", ["mariadb"])
def test_cron_lines_drive_imports(source, db):
    add_items(db, 1200)
    source.configure(
        ITEMS
        + """<entity name="extra" query="select 'x' id, '${dih.request.word}' name,
                                                sleep(${dih.request.wait})"/>""",
        public="yes",
        dih_parameters="wait=0",
    )
    source.deployment.start("indexer", "run")
    messages = source.messages_when_idle()
    assert messages["Total Documents Processed"] == messages["Total Rows Fetched"] == "1201"
    assert {"Full Dump Started", "Committed", "Time taken"} < set(messages)

    rename(db, "new", "id > 100")
    messages = source.command("delta-import")
    assert messages["Total Documents Processed"] == "1100"
    assert messages["Total Requests made to DataSource"] == "5", "two for keys, three batches"

    db.execute("DELETE FROM item WHERE id = 1")
    source.command("full-import", entity="extra", word="a'); --")
    assert source.values("name")["x"] == "a'); --"
    source.command("full-import", clean="false", commit="true")
    assert "1" in source.records()

    assert source.call(command="full-import", wait=600).json()["status"] == "busy"
    assert "still running" in source.call(command="delta-import").json()["importResponse"]
    assert source.call(command="abort").ok
    assert "Aborted" in source.messages_when_idle()
    assert "1" in source.records()
    assert "Committed" in source.command("full-import")
    assert "1" not in source.records()

    db.execute("DROP TABLE item")
    messages = source.command("full-import")
    assert "Full Import failed" in messages and "doesn't exist" in messages["Error"]
    assert len(source.records()) == 1200

    assert source.call(f"{source.name}/dataimport", command="reload-config").ok
    assert source.call("elsewhere/dataimport").status_code == 404
    for bad in {"command": "x"}, {"command": "full-import", "entity": "x"}, {"dataConfig": "x"}:
        assert source.call(**bad).status_code == 400
    assert requests.get(source.call().url).status_code == 401
    source.configure('<entity name="e" query="select 1" transformer="script:f"/>')
    assert "script:f" in source.call(command="reload-config").json()["error"]


def test_run_schedules_deltas(source, db):
    add_items(db, 2)
    db.execute("PRAGMA journal_mode = WAL")
    source.configure(
        f"""<entity name="item" query="select id, name from item
                where '${{dataimporter.request.clean}}' != 'false' or {SINCE}"/>""",
        public="yes",
        sweep_interval="1s",
    )
    source.deployment.start("indexer", "run")
    wait_until(source.records, "the first import")
    db.execute(".timeout 60000\nUPDATE item SET name = 'unannounced'")
    db.execute(".timeout 60000\nUPDATE item SET changed = CURRENT_TIMESTAMP WHERE id = 2")
    wait_until(lambda: source.values("name") == {"1": "old", "2": "unannounced"}, "a delta")
