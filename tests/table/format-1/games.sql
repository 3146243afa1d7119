BEGIN TRANSACTION;
CREATE TABLE games (
    id TEXT PRIMARY KEY, setup TEXT NOT NULL, started INTEGER NOT NULL, updated REAL NOT NULL,
    cursor INTEGER NOT NULL, length INTEGER NOT NULL, version INTEGER NOT NULL,
    touched TEXT NOT NULL, news TEXT NOT NULL,
    game TEXT NOT NULL, status TEXT NOT NULL, sample INTEGER NOT NULL, players TEXT NOT NULL
);
INSERT INTO "games" VALUES('ca978112ca1bbdca','{"mode":"solo","rules":["roll-after"],"sets":1,"sample":false}',1798190911,1.79819091142276716232e+09,1,2,3,'[0,3]','["warning",{"say":"The photo does not follow from the game so far.","values":{}}]','domingo','playing',0,'[["",0,1]]');
INSERT INTO "games" VALUES('3e23e8160039594a','{"mode":"solo","rules":[],"sets":1,"sample":false}',1798190911,1.79819091153668355938e+09,0,2,3,'[0,3]','["plain",{"say":"Undone: {event}","values":{"event":{"say":"Moved the {tile} from column {source} to column {target}.","values":{"tile":"3-5","source":2,"target":1}}}}]','patience','playing',0,'[]');
INSERT INTO "games" VALUES('2e7d2c03a9507ae2','{"mode":"draft","rules":[],"sets":2,"sample":false}',1798190911,1.79819091171374464033e+09,3,4,4,'[4,4,0]','["plain",{"say":"{name}: {event}","values":{"name":"Ann","event":{"say":"Picked the {tile}.","values":{"tile":"0-4"}}}}]','domingo','playing',0,'[["Ann",0,1],["\u3055\u304f\u3089",0,1]]');
INSERT INTO "games" VALUES('18ac3e7343f01689','{"mode":"results","rules":[],"sets":1,"sample":false}',1798190911,1.79819091182136130331e+09,1,2,2,'[0,2]','["plain",{"say":"{name}: {event}","values":{"name":"Ben","event":{"say":"Read from the photo.","values":{}}}}]','domingo','finished',0,'[["Ben",16,1]]');
CREATE TABLE requests (
    game TEXT NOT NULL REFERENCES games ON DELETE CASCADE, request TEXT NOT NULL,
    PRIMARY KEY (game, request)
) WITHOUT ROWID;
INSERT INTO "requests" VALUES('2e7d2c03a9507ae2','r1');
CREATE TABLE scores (
    game TEXT NOT NULL REFERENCES games ON DELETE CASCADE, seat INTEGER NOT NULL,
    started INTEGER NOT NULL, name TEXT NOT NULL, score INTEGER NOT NULL, won INTEGER,
    PRIMARY KEY (game, seat)
);
INSERT INTO "scores" VALUES('18ac3e7343f01689',0,1798190911,'Ben',16,NULL);
CREATE TABLE steps (
    game TEXT NOT NULL REFERENCES games ON DELETE CASCADE, number INTEGER NOT NULL,
    step TEXT NOT NULL, PRIMARY KEY (game, number)
);
INSERT INTO "steps" VALUES('ca978112ca1bbdca',0,'{"event":{"say":"Read from the photo.","values":{}},"seats":[{"position":{"game":"domingo","grid":[[3,1,2]],"tiles":[{"tile":[1,2],"at":[[0,1],[0,2]]}]}}]}');
INSERT INTO "steps" VALUES('ca978112ca1bbdca',1,'{"event":{"say":"Row {row}, column {column} is {value}.","values":{"row":1,"column":3,"value":4}},"seats":[{"position":{"game":"domingo","grid":[[3,1,4]],"tiles":[{"tile":[1,4],"at":[[0,1],[0,2]]}]},"fixes":[{"at":[0,2],"true":4,"seen":2}],"offer":{"reason":{"say":"The {tile} may not lie there. {reason}","values":{"tile":"5-6","reason":{"say":"A tile must share an edge with what is already laid.","values":{}}}},"seat":{"position":{"game":"domingo","grid":[[3,1,4],[null,null,null],[null,null,null],[5,6,null]],"tiles":[{"tile":[1,4],"at":[[0,1],[0,2]]},{"tile":[5,6],"at":[[3,0],[3,1]]}]},"moves":1,"fixes":[{"at":[0,2],"true":4,"seen":2}]}}}]}');
INSERT INTO "steps" VALUES('3e23e8160039594a',0,'{"event":{"say":"Read from the photo.","values":{}},"seats":[{"position":{"game":"patience","columns":[["1-3"],["#","3-5"],["#","#","5-2"],["#","#","#","2-6"],["#","#","#","#","0-0"],["#","#","#","#","#","4-4"],["#","#","#","#","#","#","6-1"]]},"doubts":[{"message":{"say":"Check tile {number} of column {column}.","values":{"number":6,"column":6}},"at":[5,5],"candidates":["4-5"]}],"questions":[{"code":"which-game","message":{"say":"Which game is this?","values":{}},"choices":[{"label":{"say":"Patience","values":{}},"position":{"game":"patience","columns":[["1-3"],["#","3-5"],["#","#","5-2"],["#","#","#","2-6"],["#","#","#","#","0-0"],["#","#","#","#","#","4-4"],["#","#","#","#","#","#","6-1"]]}},{"label":{"say":"The Jubilee","values":{}},"position":{"game":"jubilee","columns":[["1-3"],["#","3-5"],["#","#","5-2"],["#","#","#","2-6"],["#","#","#","#","0-0"],["#","#","#","#","#","4-4"],["#","#","#","#","#","#","6-1"]]}}]}]}]}');
INSERT INTO "steps" VALUES('3e23e8160039594a',1,'{"event":{"say":"Moved the {tile} from column {source} to column {target}.","values":{"tile":"3-5","source":2,"target":1}},"seats":[{"position":{"game":"patience","columns":[["1-3","3-5"],["?"],["#","#","5-2"],["#","#","#","2-6"],["#","#","#","#","0-0"],["#","#","#","#","#","4-4"],["#","#","#","#","#","#","6-1"]]},"moves":1,"doubts":[{"message":{"say":"Check tile {number} of column {column}.","values":{"number":6,"column":6}},"at":[5,5],"candidates":["4-5"]}],"questions":[{"code":"which-game","message":{"say":"Which game is this?","values":{}},"choices":[{"label":{"say":"Patience","values":{}},"position":{"game":"patience","columns":[["1-3","3-5"],["?"],["#","#","5-2"],["#","#","#","2-6"],["#","#","#","#","0-0"],["#","#","#","#","#","4-4"],["#","#","#","#","#","#","6-1"]]}},{"label":{"say":"The Jubilee","values":{}},"position":{"game":"jubilee","columns":[["1-3","3-5"],["?"],["#","#","5-2"],["#","#","#","2-6"],["#","#","#","#","0-0"],["#","#","#","#","#","4-4"],["#","#","#","#","#","#","6-1"]]}}]}]}]}');
INSERT INTO "steps" VALUES('2e7d2c03a9507ae2',0,'{"event":{"say":"The game began.","values":{}},"seats":[{"position":{"game":"domingo","grid":[[0]],"tiles":[],"sets":2},"name":"Ann"},{"position":{"game":"domingo","grid":[[0]],"tiles":[],"sets":2},"name":"\u3055\u304f\u3089"}],"round":{"order":[0,1]}}');
INSERT INTO "steps" VALUES('2e7d2c03a9507ae2',1,'{"event":{"say":"{name}: {event}","values":{"name":"Ann","event":{"say":"The starting die is {value}.","values":{"value":2}}}},"seats":[{"position":{"game":"domingo","grid":[[2]],"tiles":[],"sets":2},"name":"Ann","fixes":[{"at":[0,0],"true":2,"seen":0}]},{"position":{"game":"domingo","grid":[[0]],"tiles":[],"sets":2},"name":"\u3055\u304f\u3089"}],"round":{"order":[0,1]}}');
INSERT INTO "steps" VALUES('2e7d2c03a9507ae2',2,'{"event":{"say":"The line is {tiles}.","values":{"tiles":"1-2, 0-4"}},"seats":[{"position":{"game":"domingo","grid":[[2]],"tiles":[],"sets":2},"name":"Ann","fixes":[{"at":[0,0],"true":2,"seen":0}]},{"position":{"game":"domingo","grid":[[0]],"tiles":[],"sets":2},"name":"\u3055\u304f\u3089"}],"round":{"turned":[[1,2],[0,4]],"order":[0,1],"line":[[1,2],[0,4]],"takers":[null,null]}}');
INSERT INTO "steps" VALUES('2e7d2c03a9507ae2',3,'{"event":{"say":"{name}: {event}","values":{"name":"Ann","event":{"say":"Picked the {tile}.","values":{"tile":"0-4"}}}},"seats":[{"position":{"game":"domingo","grid":[[2]],"tiles":[],"drawn":{"tile":[0,4],"values":[0,4]},"sets":2},"name":"Ann","fixes":[{"at":[0,0],"true":2,"seen":0}]},{"position":{"game":"domingo","grid":[[0]],"tiles":[],"sets":2},"name":"\u3055\u304f\u3089"}],"round":{"turned":[[1,2],[0,4]],"order":[0,1],"line":[[1,2],[0,4]],"takers":[null,0]}}');
INSERT INTO "steps" VALUES('18ac3e7343f01689',0,'{"event":{"say":"The game began.","values":{}},"seats":[{"position":{"game":"domingo","grid":[[0]],"tiles":[]},"name":"Ben"}]}');
INSERT INTO "steps" VALUES('18ac3e7343f01689',1,'{"event":{"say":"{name}: {event}","values":{"name":"Ben","event":{"say":"Read from the photo.","values":{}}}},"seats":[{"position":{"game":"domingo","grid":[[6,1,3,5,6],[1,1,5,2,6],[4,3,3,4,4],[4,2,4,4,2],[6,3,5,1,3]],"tiles":[{"tile":[6,1],"at":[[0,0],[0,1]]},{"tile":[3,5],"at":[[0,2],[0,3]]},{"tile":[6,6],"at":[[0,4],[1,4]]},{"tile":[1,1],"at":[[1,0],[1,1]]},{"tile":[5,2],"at":[[1,2],[1,3]]},{"tile":[4,3],"at":[[2,0],[2,1]]},{"tile":[4,4],"at":[[2,3],[2,4]]},{"tile":[4,6],"at":[[3,0],[4,0]]},{"tile":[2,3],"at":[[3,1],[4,1]]},{"tile":[4,5],"at":[[3,2],[4,2]]},{"tile":[4,1],"at":[[3,3],[4,3]]},{"tile":[2,0],"at":[[3,4],[4,4]]}]},"name":"Ben"}]}');
CREATE INDEX games_by_time ON games (updated);
CREATE INDEX games_by_status ON games (status, updated);
CREATE INDEX games_by_outcome ON games (sample, game, status);
CREATE INDEX scores_by_score ON scores (score);
CREATE INDEX scores_by_time ON scores (started)
;
COMMIT;
PRAGMA user_version = 1;
