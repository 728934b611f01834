// The editor's home in a server's page.

import { fillPage } from "../editor/page.js";
import { tabStorage } from "../editor/storage.js";
import { socketTransport } from "./socket.js";

fillPage(socketTransport(), tabStorage("world"));
