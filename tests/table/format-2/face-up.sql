BEGIN TRANSACTION;
CREATE TABLE games (
    id TEXT PRIMARY KEY, setup TEXT NOT NULL, started INTEGER NOT NULL, updated REAL NOT NULL,
    cursor INTEGER NOT NULL, length INTEGER NOT NULL, version INTEGER NOT NULL,
    touched TEXT NOT NULL, news TEXT NOT NULL,
    game TEXT NOT NULL, status TEXT NOT NULL, sample INTEGER NOT NULL, players TEXT NOT NULL
);
INSERT INTO "games" VALUES('f67e2e9596105ec2','{"mode":"solo","rules":[],"sets":1,"sample":false}',1798700363,1.79870036357123637199e+09,3,4,4,'[0,4]','["plain",{"say":"Moved the {tile} from column {source} to column {target}.","values":{"tile":"1-2","source":1,"target":3}}]','luzon','playing',0,'[]');
INSERT INTO "games" VALUES('c67181884b978684','{"mode":"solo","rules":[],"sets":1,"sample":false}',1798700363,1.7987003637287168503e+09,4,5,6,'[0,6]','["plain",{"say":"The new tile is the {tile}.","values":{"tile":"5-5"}}]','castle-rock','playing',0,'[]');
INSERT INTO "games" VALUES('cb97b46a2f16710b','{"mode":"solo","rules":[],"sets":1,"sample":false,"deal":7}',1798700363,1.79870036378436803817e+09,1,2,2,'[0,2]','["plain",{"say":"Drew a tile.","values":{}},{"say":"The new tile is the {tile}.","values":{"tile":"3-3"}}]','castle-rock','playing',0,'[]');
CREATE TABLE requests (
    game TEXT NOT NULL REFERENCES games ON DELETE CASCADE, request TEXT NOT NULL,
    PRIMARY KEY (game, request)
) WITHOUT ROWID;
CREATE TABLE scores (
    game TEXT NOT NULL REFERENCES games ON DELETE CASCADE, seat INTEGER NOT NULL,
    started INTEGER NOT NULL, name TEXT NOT NULL, score INTEGER NOT NULL, won INTEGER,
    PRIMARY KEY (game, seat)
);
CREATE TABLE steps (
    game TEXT NOT NULL REFERENCES games ON DELETE CASCADE, number INTEGER NOT NULL,
    step TEXT NOT NULL, PRIMARY KEY (game, number)
);
INSERT INTO "steps" VALUES('f67e2e9596105ec2',0,'{"crc":"f57ca6cc","event":{"say":"The game began.","values":{}},"seats":[{"position":{"game":"luzon","columns":[["?","?","?","?","?"],["?","?","?","?","?"],["?","?","?","?","?"],["?","?","?","?","?"],["?","?","?","?","?"]],"reserve":["?","?","?"]}}]}');
INSERT INTO "steps" VALUES('f67e2e9596105ec2',1,'{"crc":"bedc3d1a","event":{"say":"Read from the picture.","values":{}},"seats":[{"position":{"game":"luzon","columns":[["6-6","1-2"],["4-5"],[],["0-0","0-1"],["5-6"]],"reserve":["0-3","3-6"]}}],"moves":[[0,{"type":"mend","position":{"game":"luzon","columns":[["6-6","1-2"],["4-5"],[],["0-0","0-1"],["5-6"]],"reserve":["0-3","3-6"]},"shift":[0,0],"afresh":true}]]}');
INSERT INTO "steps" VALUES('f67e2e9596105ec2',2,'{"crc":"f0757efb","event":{"say":"Removed {tiles}.","values":{"tiles":"0-3, 3-6"}},"seats":[{"position":{"game":"luzon","columns":[["6-6","1-2"],["4-5"],[],["0-0","0-1"],["5-6"]],"reserve":[]},"moves":1}],"moves":[[0,{"type":"remove","entries":["0-3","3-6"],"places":[[5,0],[5,1]]}]]}');
INSERT INTO "steps" VALUES('f67e2e9596105ec2',3,'{"crc":"f45cbb7d","event":{"say":"Moved the {tile} from column {source} to column {target}.","values":{"tile":"1-2","source":1,"target":3}},"seats":[{"position":{"game":"luzon","columns":[["6-6"],["4-5"],["1-2"],["0-0","0-1"],["5-6"]],"reserve":[]},"moves":2}],"moves":[[0,{"type":"move","source":0,"target":2}]]}');
INSERT INTO "steps" VALUES('c67181884b978684',0,'{"crc":"e18c5197","event":{"say":"The game began.","values":{}},"seats":[{"position":{"game":"castle-rock","row":["?","?","?"],"stock":25,"removed":[]}}]}');
INSERT INTO "steps" VALUES('c67181884b978684',1,'{"crc":"405f51b3","event":{"say":"Read from the picture.","values":{}},"seats":[{"position":{"game":"castle-rock","row":["2-6","0-3","1-6","1-4","1-1"],"stock":23,"removed":[]}}],"moves":[[0,{"type":"mend","position":{"game":"castle-rock","row":["2-6","0-3","1-6","1-4","1-1"],"stock":23,"removed":[]},"shift":[0,0],"afresh":true}]]}');
INSERT INTO "steps" VALUES('c67181884b978684',2,'{"crc":"04a0411f","event":{"say":"The stock has {count} face down.","values":{"count":20}},"seats":[{"position":{"game":"castle-rock","row":["2-6","0-3","1-6","1-4","1-1"],"stock":20,"removed":[]},"fixes":[{"at":[2,0],"true":20,"seen":23}]}],"moves":[[0,{"type":"mend","position":{"game":"castle-rock","row":["2-6","0-3","1-6","1-4","1-1"],"stock":20,"removed":[]},"shift":[0,0],"afresh":false}]]}');
INSERT INTO "steps" VALUES('c67181884b978684',3,'{"crc":"df8a5ef5","event":{"say":"Removed {tiles}.","values":{"tiles":"1-6, 1-4, 1-1"}},"seats":[{"position":{"game":"castle-rock","row":["2-6","0-3"],"stock":20,"removed":["1-6","1-4","1-1"]},"moves":1,"fixes":[{"at":[2,0],"true":20,"seen":23}]}],"moves":[[0,{"type":"remove","entries":["1-6","1-4","1-1"],"places":[[0,2],[0,3],[0,4]]}]]}');
INSERT INTO "steps" VALUES('c67181884b978684',4,'{"crc":"d774fb67","event":{"say":"Drew a tile.","values":{}},"seats":[{"position":{"game":"castle-rock","row":["2-6","0-3","5-5"],"stock":19,"removed":["1-6","1-4","1-1"]},"moves":2,"fixes":[{"at":[2,0],"true":20,"seen":23}]}],"moves":[[0,{"type":"draw-next"}],[0,{"type":"turn-up","column":0,"entry":"5-5"}]]}');
INSERT INTO "steps" VALUES('cb97b46a2f16710b',0,'{"crc":"dba48f50","event":{"say":"The game began.","values":{}},"seats":[{"position":{"game":"castle-rock","row":["1-6","3-4","0-2"],"stock":25,"removed":[]}}]}');
INSERT INTO "steps" VALUES('cb97b46a2f16710b',1,'{"crc":"a86d2720","event":{"say":"Drew a tile.","values":{}},"seats":[{"position":{"game":"castle-rock","row":["1-6","3-4","0-2","3-3"],"stock":24,"removed":[]},"moves":1}],"moves":[[0,{"type":"draw-next"}],[0,{"type":"turn-up","column":0,"entry":"3-3"}]]}');
CREATE INDEX games_by_time ON games (updated);
CREATE INDEX games_by_status ON games (status, updated);
CREATE INDEX games_by_outcome ON games (sample, game, status);
CREATE INDEX scores_by_score ON scores (score);
CREATE INDEX scores_by_time ON scores (started)
;
COMMIT;
PRAGMA user_version = 2;
