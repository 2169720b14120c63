import { mount } from "../shared/mount.tsx";
import { App } from "./app.tsx";
import "./genesis.css";

mount(<App />);
