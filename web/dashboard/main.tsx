import { mount } from "../shared/mount.tsx";
import { App } from "./app.tsx";
import "./styles/index.css";

mount(<App />);
